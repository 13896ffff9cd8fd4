/** Aliyun OSS as an object store. */
@NullMarked
package org.fedjdbc.connectors.files.oss;

import org.jspecify.annotations.NullMarked;
