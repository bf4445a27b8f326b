package com.example.consumer;

import dev.sluice.Sluice;
import dev.sluice.runner.Project;
import java.nio.file.Path;
import java.util.List;

/** Runs the engine once, for which it must find its migrations and its libraries from the module path. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Project shop = Project.builder()
                .name("shop")
                .repo(args[0])
                .agent(assignment -> {
                    throw new IllegalStateException("the board is empty");
                })
                .build();
        try (Sluice sluice = Sluice.builder().state(Path.of(args[1])).project(shop).build()) {
            List<?> failing = sluice.runUntilIdle();
            if (!failing.isEmpty()) {
                throw new IllegalStateException(failing.toString());
            }
        }
        System.out.println("The engine ran in " + Sluice.class.getModule());
    }
}
