package dev.sluice;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sluice.port.Stage;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String[] MODEL = {
        "dev.sluice.fsm..",
        "dev.sluice.port..",
        "dev.sluice.workflow..",
        "dev.sluice.pipeline..",
        "dev.sluice.lifecycle..",
        "dev.sluice.verify.."
    };
    private static final String[] ADAPTERS = {
        "dev.sluice.adapters..", "dev.sluice.linear..", "dev.sluice.github..", "dev.sluice.gitea.."
    };
    private static final String PROXY_PROCESS =
            ".*\\.internal\\.proxy\\.(ProxyMain|ProxyServer|TunnelHandler|PlainHttpHandler|FailureNotices)(\\$.*)?";

    private static JavaClasses code;

    @BeforeAll
    static void read() {
        code = new ClassFileImporter()
                .withImportOption(location ->
                        new ImportOption.DoNotIncludeTests().includes(location) && !location.contains("-test-"))
                .withImportOption(location -> !location.contains("/simulators/")
                        && !location.contains("/testkit/")
                        && !location.contains("/store/schema/"))
                .importPackages("dev.sluice");
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.sluice.(**)").should().beFreeOfCycles().check(code);
    }

    @Test
    void theModelDoesNoIoAndHasNoClockOrThreads() {
        noClasses()
                .that()
                .resideInAnyPackage(MODEL)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Clock.class, Thread.class, Files.class, ProcessBuilder.class, Executors.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "java.sql..", "org.slf4j..", "dev.sluice.runner..")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(code);
    }

    @Test
    void onlySpringMachineDefaultsToTheSystemsClock() {
        noClasses()
                .that()
                .resideInAnyPackage(MODEL)
                .and()
                .doNotHaveSimpleName("SpringMachine")
                .should()
                .callMethod(InstantSource.class, "system")
                .check(code);
    }

    @Test
    void onlyTheModelsJsonPackagesNeedJackson() {
        String[] json = {"dev.sluice.fsm.json..", "dev.sluice.workflow.json.."};
        noClasses()
                .that()
                .resideInAnyPackage(MODEL)
                .and()
                .resideOutsideOfPackages(json)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.fasterxml..")
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage(json)
                .check(code);
    }

    @Test
    void theMachineLibraryKnowsNothingOfTickets() {
        noClasses()
                .that()
                .resideInAPackage("dev.sluice.fsm..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.sluice.port..", "dev.sluice.workflow..", "dev.sluice.pipeline..", "dev.sluice.lifecycle..")
                .check(code);
    }

    @Test
    void anAdapterKnowsNoWorkflowAndNoRunner() {
        noClasses()
                .that()
                .resideInAnyPackage(ADAPTERS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.sluice.fsm..",
                        "dev.sluice.workflow..",
                        "dev.sluice.pipeline..",
                        "dev.sluice.lifecycle..",
                        "dev.sluice.runner..")
                .check(code);
    }

    @Test
    void theRunnerFindsItsAdaptersAsItFindsAnyPlugin() {
        noClasses()
                .that()
                .resideInAPackage("dev.sluice.runner..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.sluice.linear..", "dev.sluice.github..", "dev.sluice.gitea..")
                .check(code);
    }

    @Test
    void theEngineKnowsNoLocalBoardOrForge() {
        noClasses()
                .that()
                .resideInAPackage("..internal.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..internal.local..")
                .check(code);
    }

    @Test
    void theEngineAndTheJobCodeKnowNoWorkflow() {
        noClasses()
                .that()
                .resideInAnyPackage("..internal.engine..", "..internal.job..", "..internal.agent..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.sluice.pipeline..", "dev.sluice.lifecycle..")
                .check(code);
    }

    @Test
    void theEnginesReferencesPointOnlyDownItsLayers() {
        List<String> layers = Stream.of("", ".act", ".observe", ".decide", ".report", ".state", ".service")
                .map(layer -> "dev.sluice.runner.internal.engine" + layer)
                .toList();
        classes()
                .that()
                .resideInAPackage("..internal.engine..")
                .should()
                .resideInAnyPackage(layers.toArray(String[]::new))
                .check(code);
        for (int layer = 1; layer < layers.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAPackage(layers.get(layer))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(layers.subList(0, layer).toArray(String[]::new))
                    .check(code);
        }
    }

    @Test
    void theEngineAndTheJobCodeNameNoStage() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..internal.engine..",
                        "..internal.job..",
                        "..internal.agent..",
                        "..internal.sandbox..",
                        "..internal.store..")
                .should()
                .getFieldWhere(target(owner(type(Stage.class))))
                .orShould()
                .callMethod(Stage.class, "ordinal")
                .because("a workflow's own task has only the traits of a stage. A switch calls ordinal()")
                .check(code);
    }

    @Test
    void onlyTheCommandLineNeedsTheOptionalLibraries() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "..internal.cli..",
                        "..internal.config..",
                        "..internal.web..",
                        "..internal.dashboard..",
                        "..internal.demo..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "picocli..",
                        "io.javalin..",
                        "ch.qos.logback..",
                        "io.micrometer..",
                        "org.commonmark..",
                        "com.github.difflib..",
                        "gg.jte..")
                .check(code);
    }

    @Test
    void onlyOnePackageNeedsTemporal() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.temporal..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.temporal..", "io.grpc..", "com.google..")
                .check(code);
    }

    @Test
    void aWorkerKnowsNoEngineAndNoService() {
        noClasses()
                .that()
                .resideInAnyPackage("..internal.worker..", "..internal.wire..", "..internal.temporal..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..internal.engine..",
                        "..internal.remote..",
                        "..internal.local..",
                        "dev.sluice.linear..",
                        "dev.sluice.github..",
                        "dev.sluice.gitea..")
                .check(code);
    }

    @Test
    void whatAHostLoadsNeedsNoJetty() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..internal.web..", "..internal.dashboard..")
                .and()
                .haveNameNotMatching(PROXY_PROCESS)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.eclipse.jetty..")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching(PROXY_PROCESS)
                .check(code);
    }

    @Test
    void theProxyNeedsOnlyWhatItsJarHolds() {
        classes()
                .that()
                .resideInAPackage("..internal.proxy..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("..internal.proxy..", "java..", "org.eclipse.jetty..", "org.jspecify..")
                .check(code);
    }

    @Test
    void onlyTheBridgeNeedsItsSdkAndItNeedsOnlyWhatItsJarHolds() {
        String[] sdk = {"com.agentclientprotocol..", "reactor.."};
        classes()
                .that()
                .resideInAPackage("..internal.bridge..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "..internal.bridge..",
                        "java..",
                        sdk[0],
                        sdk[1],
                        "com.fasterxml.jackson.core..",
                        "com.fasterxml.jackson.databind..",
                        "org.jspecify..")
                .check(code);
        noClasses()
                .that()
                .resideInAPackage("dev.sluice.runner..")
                .and()
                .resideOutsideOfPackage("..internal.bridge..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(sdk)
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.internal\\.bridge\\.(?!Terms|Ending|Lines|LenientJson).*")
                .check(code);
    }

    @Test
    void everyPackageIsNullMarked() {
        classes()
                .that()
                .haveSimpleName("package-info")
                .should()
                .beAnnotatedWith(NullMarked.class)
                .check(code);
        assertThat(code.stream().map(type -> type.getPackageName()).distinct().filter(name -> !name.contains(".jte")))
                .allMatch(name -> code.contain(name + ".package-info"));
    }
}
