package org.fedjdbc.conformance.structure;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.sql.Connection;
import java.sql.DriverManager;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("org.fedjdbc");

    @Test
    void modulesFormNoCycle() {
        slices().matching("org.fedjdbc.(*)..").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void planningOpensNoConnection() {
        noClasses()
                .that()
                .resideInAnyPackage("org.fedjdbc.catalog..", "org.fedjdbc.rewrite..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Connection.class, DriverManager.class)
                .check(MAIN);
    }
}
