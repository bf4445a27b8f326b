package dev.sluice.runner.internal.mirrors;

import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What package tools in an empty home need to use the operator's mirrors and the job's proxy.
 *
 * @param homeFiles the text to write, by path relative to the job's home
 * @param variables to set for the job; never a secret, and never one that the operator passes
 * @param endpoints each mirror's URL without its login; only the server's, if the rest may hold a token
 * @param certificates files of CA certificates, which the job must see at these same paths
 * @param warnings sentences on what jobs don't get
 */
public record Mirrors(
        Map<String, String> homeFiles,
        Map<String, String> variables,
        List<URI> endpoints,
        List<Path> certificates,
        List<String> warnings) {

    /**
     * Reads the operator's settings. One that can't be used gives a warning, never an exception.
     *
     * @param passedNames the variables that the job gets on purpose, to which a carried login may refer
     * @param proxyPort the proxy's port on the job's loopback; empty if the job shares the host's network
     */
    public static Mirrors read(
            Path operatorsHome,
            Map<String, String> environment,
            Collection<String> passedNames,
            OptionalInt proxyPort) {
        return read(new OperatorHome(operatorsHome, Path.of("/etc"), environment, passedNames), proxyPort);
    }

    static Mirrors read(OperatorHome operator, OptionalInt proxyPort) {
        Carried carried = new Carried(operator);
        Yarn.carry(operator, carried, Npm.carry(operator, carried), proxyPort);
        Pip.carry(operator, carried);
        Maven.carry(operator, carried, proxyPort);
        proxyPort.ifPresent(port -> JvmProxy.write(carried, port));
        proxyPort.ifPresent(port -> Npm.proxyCorepack(operator, carried));
        UrlVariables.carry(operator, carried);
        Cargo.carry(operator, carried);
        return carried.result();
    }
}
