package dev.sluice.port.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.immutables.value.Value;

/** Hides the generated class of a value type, so that the type can gain attributes without breaking a host. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.SOURCE)
@Value.Style(
        visibility = Value.Style.ImplementationVisibility.PACKAGE,
        overshadowImplementation = true,
        jdkOnly = true,
        jdk9Collections = false,
        allowedClasspathAnnotations = {
            Override.class,
            SuppressWarnings.class,
            javax.annotation.processing.Generated.class
        })
public @interface ValueStyle {}
