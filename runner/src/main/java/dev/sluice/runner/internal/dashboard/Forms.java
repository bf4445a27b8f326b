package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.UsageException;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.Objects;

/** Reads a posted form, and answers it. */
final class Forms {
    private Forms() {}

    /** Browsers send a form's line breaks as CRLF. */
    static String field(Context request, String name) {
        if (!request.isFormUrlencoded()) {
            // The size limit covers no other kind.
            throw new UsageException("send the form as application/x-www-form-urlencoded");
        }
        return Objects.requireNonNullElse(request.formParam(name), "").replace("\r\n", "\n");
    }

    static void done(Context request, Snapshots snapshots, String page, String outcome) {
        snapshots.expire();
        if (Renderer.wantsPage(request)) {
            request.redirect(page, HttpStatus.SEE_OTHER);
        } else {
            request.contentType(Dashboard.TEXT).result(outcome + "\n");
        }
    }
}
