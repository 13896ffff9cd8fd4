/** Where two-phase commits record their decisions, and how the branches that a crash has left prepared are finished. */
package org.fedjdbc.exec.recovery;
