package dev.sluice.runner.internal.dashboard;

/** What a browser that isn't logged in is shown. */
record LoginPage(String reason, String destination) {}
