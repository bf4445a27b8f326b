package dev.sluice.runner.internal.dashboard;

import dev.sluice.runner.internal.secret.KnownSecrets;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import java.util.Objects;

/** Answers with a template's HTML, without known secrets. */
final class Renderer {
    private final TemplateEngine templates = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Renderer.class.getClassLoader(), Renderer.class.getPackageName());

    final KnownSecrets secrets;

    Renderer(KnownSecrets secrets) {
        this.secrets = secrets;
    }

    void render(Context request, String template, Object page) {
        StringOutput html = new StringOutput();
        templates.render(template, page, html);
        request.contentType("text/html; charset=utf-8").result(secrets.redact(html.toString()));
    }

    static boolean wantsPage(Context request) {
        return Objects.requireNonNullElse(request.header("Accept"), "").contains("text/html");
    }
}
