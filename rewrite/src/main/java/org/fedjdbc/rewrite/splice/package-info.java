/** Makes the home's statement out of the user's text, last of all. What the plan left alone stays as it was written. */
package org.fedjdbc.rewrite.splice;
