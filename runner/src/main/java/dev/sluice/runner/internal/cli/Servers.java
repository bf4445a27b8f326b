package dev.sluice.runner.internal.cli;

import dev.sluice.Sluice;
import dev.sluice.runner.Listener;
import dev.sluice.runner.Project;
import dev.sluice.runner.Transition;
import dev.sluice.runner.UsageException;
import dev.sluice.runner.internal.assembly.Deliveries;
import dev.sluice.runner.internal.config.Config;
import dev.sluice.runner.internal.dashboard.Activity;
import dev.sluice.runner.internal.dashboard.Dashboard;
import dev.sluice.runner.internal.dashboard.WebToken;
import dev.sluice.runner.internal.secret.KnownSecrets;
import dev.sluice.runner.internal.web.WebhookListener;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The dashboard and the webhook listener of a {@code run}, which follow its configuration. */
final class Servers implements Listener, AutoCloseable {
    private static final Duration TIME_TO_READ = Duration.ofSeconds(30);

    private record News(String project, Consumer<Listener> tell) {}

    private final Terminal terminal;

    /** What the engine told of a project that the dashboard doesn't know yet. */
    private final List<News> early = new ArrayList<>();

    private Setup setup;
    private Optional<Activity> activity;
    private boolean started;
    private long mergeReadNanos = System.nanoTime();
    private Optional<Dashboard> dashboard = Optional.empty();
    private Optional<WebhookListener> webhooks = Optional.empty();

    Servers(Terminal terminal, Setup setup) {
        this.terminal = terminal;
        this.setup = setup;
        this.activity = activityFor(setup.config());
    }

    void start(Sluice sluice) {
        started = true;
        setup.config().webhooks().ifPresent(address -> listen(sluice, address));
        setup.config().web().ifPresent(address -> announce(show(sluice, address.getPort())));
    }

    /** Whether a merge that a page asked for would end with the dashboard, or its outcome go unread. Ask often. */
    boolean isMerging() {
        if (dashboard.filter(Dashboard::isMerging).isPresent()) {
            mergeReadNanos = System.nanoTime() + TIME_TO_READ.toNanos();
        }
        return System.nanoTime() - mergeReadNanos < 0;
    }

    /** Throws {@link UsageException} if the servers couldn't follow. */
    void check(Config next) {
        if (started) {
            next.web().ifPresent(address -> WebToken.read(next.state()));
            next.web().ifPresent(address -> requireFree("web", address));
            next.webhooks().ifPresent(address -> requireFree("webhooks", address));
        }
    }

    /** Pages are laid out for their projects, so the dashboard starts again. An address that is as it was keeps its port. */
    void follow(Sluice sluice, Setup next) {
        Config before = setup.config();
        Optional<Integer> port = dashboard
                .filter(any -> next.config().web().equals(before.web()))
                .map(old -> old.address().getPort());
        closeDashboard();
        if (!next.config().webhooks().equals(before.webhooks())) {
            closeWebhooks();
        }
        changeOver(next);
        if (!started) {
            return;
        }
        try {
            next.config().web().ifPresent(address -> {
                Dashboard fresh = show(sluice, port.orElse(address.getPort()));
                if (port.isEmpty()) {
                    announce(fresh);
                }
            });
        } finally {
            next.config().webhooks().filter(any -> webhooks.isEmpty()).ifPresent(address -> listen(sluice, address));
        }
    }

    /** Has the terminal hide these secrets, and the dashboard's. */
    void hide(KnownSecrets secrets) {
        terminal.hide(dashboard.map(Dashboard::secret).map(secrets::and).orElse(secrets));
    }

    @Override
    public void onTransition(Transition step) {
        pass(new News(step.project(), listener -> listener.onTransition(step)));
    }

    @Override
    public void onAlert(String project, String text) {
        pass(new News(project, listener -> listener.onAlert(project, text)));
    }

    private synchronized void pass(News news) {
        if (setup.config().projects().stream().map(Project::name).anyMatch(news.project()::equals)) {
            activity.ifPresent(news.tell());
        } else {
            early.add(news);
        }
    }

    private synchronized void changeOver(Setup next) {
        Optional<Activity> old = activity;
        setup = next;
        activity = activityFor(next.config());
        old.ifPresent(from -> activity.ifPresent(to -> to.addCountsOf(from)));
        List<News> missed = List.copyOf(early);
        early.clear();
        missed.forEach(this::pass);
    }

    private static Optional<Activity> activityFor(Config config) {
        return config.web().map(address -> new Activity(config.projects(), Clock.systemUTC()));
    }

    private void listen(Sluice sluice, InetSocketAddress address) {
        WebhookListener listener = WebhookListener.start(
                address, name -> Deliveries.isExpected(sluice.projects(), name), sluice::receiveWebhook);
        webhooks = Optional.of(listener);
        terminal.err().println("Taking webhooks on port " + listener.port() + ".");
    }

    private Dashboard show(Sluice sluice, int port) {
        Dashboard fresh =
                Dashboard.start(sluice, activity.orElseThrow(), setup.config().state(), port);
        dashboard = Optional.of(fresh);
        return fresh;
    }

    private void announce(Dashboard fresh) {
        KnownSecrets secrets = setup.secrets(terminal);
        // The token of an earlier dashboard would be hidden in the link too.
        terminal.hide(secrets);
        String place = terminal.showsErr()
                ? fresh.link().toString()
                : fresh.address() + " (`sluice web` prints the link that logs you in)";
        terminal.err().println("The dashboard is at " + place);
        hide(secrets);
    }

    @SuppressWarnings("AddressSelection") // The server will bind the same one address.
    private void requireFree(String key, InetSocketAddress address) {
        boolean ours = Stream.concat(
                        dashboard.map(own -> own.address().getPort()).stream(),
                        webhooks.map(WebhookListener::port).stream())
                .anyMatch(port -> port == address.getPort());
        try (ServerSocket trial = new ServerSocket()) {
            trial.bind(new InetSocketAddress(address.getHostString(), ours ? 0 : address.getPort()));
        } catch (IOException e) {
            throw new UsageException(
                    "%s can't listen on %s, port %d: %s. Stop what uses that port, or choose another."
                            .formatted(key, address.getHostString(), address.getPort(), e.getMessage()),
                    e);
        }
    }

    private void closeDashboard() {
        dashboard.ifPresent(Dashboard::close);
        dashboard = Optional.empty();
    }

    private void closeWebhooks() {
        webhooks.ifPresent(WebhookListener::close);
        webhooks = Optional.empty();
    }

    @Override
    public void close() {
        try {
            closeDashboard();
        } finally {
            closeWebhooks();
        }
    }
}
