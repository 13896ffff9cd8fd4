package org.fedjdbc.conformance.harness;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** An object of an interface with a few methods of its own, and the rest from another. */
public final class Overrides {
    public interface Body {
        Object call(Object[] arguments) throws Throwable;
    }

    private Overrides() {}

    /** @param own gives the body for a method's name, or null */
    public static <T> T of(Class<T> type, Callable<?> rest, Function<String, Body> own) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Body body = own.apply(method.getName());
                    try {
                        return body != null ? body.call(arguments) : method.invoke(rest.call(), arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
