package org.fedjdbc.exec.cache;

/**
 * A question to a database, as the key to its answer in the {@link FactCache}. Each kind of question is a record.
 *
 * @param <T> the answer
 */
public interface Fact<T> {}
