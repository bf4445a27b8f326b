package dev.sluice.runner.internal.dashboard;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;

/** Answers a request that fails: with a page for a browser that is navigating, and with a line of text for anything else. */
record ErrorPages(Renderer renderer) {
    void problem(Context request, int status, String reason) {
        request.status(status);
        if (Renderer.wantsPage(request)) {
            renderer.render(request, "problem.jte", reason);
        } else {
            request.contentType(Dashboard.TEXT).result(reason + "\n");
        }
    }

    void askForLogin(Context request, String reason) {
        request.status(HttpStatus.UNAUTHORIZED);
        if (Renderer.wantsPage(request)) {
            renderer.render(request, "login.jte", new LoginPage(reason, SignIn.destination(request)));
        } else {
            request.contentType(Dashboard.TEXT)
                    .result(reason
                            + ". Run `sluice web` and open its link. A program sends the state folder's web-token as "
                            + "`Authorization: Bearer`.\n");
        }
    }
}
