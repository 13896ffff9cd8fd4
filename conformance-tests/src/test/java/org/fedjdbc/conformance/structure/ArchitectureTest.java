package org.fedjdbc.conformance.structure;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.net.Socket;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** Each may use only those before it. */
    private static final List<String> MODULES =
            List.of("catalog", "rewrite", "exec", "connectors", "driver", "client", "cli");

    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(location -> moduleOf(location.asURI().toString()) >= 0)
            .importPackages("org.fedjdbc");

    private static Path sources(String module) {
        return Path.of("..", module, "src", "main", "java");
    }

    /** The place among the modules of the one that has this class file's source, or -1. */
    private static int moduleOf(String classFile) {
        String source = classFile.replaceFirst(".*(org/fedjdbc/[^$]*).*\\.class$", "$1.java");
        for (int i = 0; i < MODULES.size(); i++) {
            if (source.startsWith("org/")
                    && Files.exists(sources(MODULES.get(i)).resolve(source))) {
                return i;
            }
        }
        return -1;
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("org.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void modulesUseOnlyThoseBeforeThem() {
        Map<JavaClass, Integer> places = MAIN.stream()
                .collect(Collectors.toMap(
                        type -> type, type -> moduleOf(type.getName().replace('.', '/') + ".class")));
        assertThat(Set.copyOf(places.values())).as("modules on the classpath").hasSameSizeAs(MODULES);
        assertThat(MAIN.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use ->
                                places.getOrDefault(use.getTargetClass(), -1) > places.get(use.getOriginClass())))
                .isEmpty();
    }

    @Test
    void everyPackageSaysWhatItIsFor() throws IOException {
        List<Path> descriptions = new ArrayList<>();
        for (String module : MODULES) {
            try (Stream<Path> files = Files.walk(sources(module).resolve("org"))) {
                files.filter(Files::isRegularFile)
                        .map(file -> file.resolveSibling("package-info.java"))
                        .distinct()
                        .forEach(descriptions::add);
            }
        }
        assertThat(descriptions).isNotEmpty().filteredOn(Files::notExists).isEmpty();
        assertThat(descriptions).allSatisfy(file -> assertThat(file).content().startsWith("/**"));
    }

    @Test
    void planningOpensNoConnection() {
        noClasses()
                .that()
                .resideInAnyPackage("org.fedjdbc.catalog..", "org.fedjdbc.rewrite..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(
                        Connection.class,
                        Driver.class,
                        DriverManager.class,
                        DataSource.class,
                        Socket.class,
                        URLConnection.class)
                .check(MAIN);
    }
}
