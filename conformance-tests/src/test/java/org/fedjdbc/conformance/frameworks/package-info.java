/** Hibernate, Spring Boot, MyBatis, jOOQ and SQLLine over foreign tables. */
package org.fedjdbc.conformance.frameworks;
