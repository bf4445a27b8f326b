package dev.sluice.runner.internal.cli;

import dev.sluice.port.ServiceException;
import dev.sluice.runner.SluiceException;
import dev.sluice.runner.UsageException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the arguments, runs one command, and turns its failure into a message and an exit status. */
@Command(
        name = "sluice",
        description = "Turns an issue board into a pipeline of coding agents.",
        versionProvider = Version.class,
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nNew here? Try `sluice demo`, then `sluice init` in your repository.")
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            InitCommand.class,
            LoginCommand.class,
            DoctorCommand.class,
            RunCommand.class,
            TickCommand.class,
            WorkerCommand.class,
            WebCommand.class,
            BackupCommand.class,
            Orders.Pause.class,
            Orders.Resume.class,
            Views.Status.class,
            ReportCommand.class,
            Views.Explain.class,
            Views.History.class,
            LogsCommand.class,
            Views.Diff.class,
            Orders.Reply.class,
            Orders.Retry.class,
            Orders.Approve.class,
            Orders.Revise.class,
            Orders.Stop.class,
            BoardCommands.Add.class,
            BoardCommands.Edit.class,
            BoardCommands.Move.class,
            BoardCommands.AddComment.class,
            BoardCommands.Cards.class,
            BoardCommands.Show.class,
            ForgeCommands.Merge.class,
            ForgeCommands.Close.class,
            MachineCommands.Draw.class,
            MachineCommands.Check.class,
            Main.Completion.class,
            Main.Help.class);

    final Terminal terminal;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-v", "--verbose"},
            scope = ScopeType.INHERIT,
            description = "Log more, with stack traces.")
    boolean verbose;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version and its commit.")
    boolean version;

    private Main(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] args) {
        BareLogback.choose();
        System.exit(run(Terminal.ofProcess(Path.of("")), args));
    }

    static int run(Terminal terminal, String... args) {
        Main main = new Main(terminal);
        CommandLine commands = new CommandLine(main);
        needed(args).forEach(commands::addSubcommand);
        commands.setOut(terminal.out())
                .setErr(terminal.err())
                .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF))
                .setUsageHelpWidth(110)
                // A title may well start with @.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionStrategy(main::execute)
                .setParameterExceptionHandler((e, unused) -> main.badUsage(e))
                .setExecutionExceptionHandler((e, command, parsed) -> main.failed(e));
        try {
            return commands.execute(args);
        } finally {
            terminal.flush();
        }
    }

    /** Setting up every command takes a fifth of a short command's time, so one that needs no other comes alone. */
    private static List<Class<?>> needed(String... args) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> type != Help.class && type != Completion.class)
                .filter(type -> args.length > 0
                        && type.getAnnotation(Command.class).name().equals(args[0]))
                .toList();
        return named.isEmpty() ? COMMANDS : named;
    }

    private int execute(ParseResult parsed) {
        if (parsed.originalArgs().stream().anyMatch(argument -> argument.contains("\uFFFD"))) {
            return failed(new UsageException(
                    "an argument isn't text in this locale. Use a UTF-8 one, as with LC_ALL=C.UTF-8."));
        }
        if (parsed.originalArgs().isEmpty()) {
            parsed.commandSpec().commandLine().usage(terminal.err());
            return ExitCode.USAGE;
        }
        Logging.sendTo(terminal, verbose);
        return new CommandLine.RunLast().execute(parsed);
    }

    private int badUsage(ParameterException e) {
        terminal.err().println("sluice: " + e.getMessage());
        UnmatchedArgumentException.printSuggestions(e, terminal.err());
        terminal.err().println("See `" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
        return ExitCode.USAGE;
    }

    private int failed(Exception e) {
        boolean explained = e instanceof SluiceException || e instanceof ServiceException;
        terminal.flush();
        terminal.err().println("sluice: " + (explained ? e.getMessage() : e + " (--verbose shows where)"));
        if (verbose) {
            e.printStackTrace(terminal.err());
        }
        return e instanceof UsageException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }

    @Command(name = "help", description = "Show the help of a command.")
    static final class Help extends Subcommand {
        @Parameters(arity = "0..1", paramLabel = "COMMAND", description = "The command.")
        Optional<String> command = Optional.empty();

        @Override
        int execute() {
            CommandLine root = spec.root().commandLine();
            command.map(root.getSubcommands()::get).orElse(root).usage(out());
            return ExitCode.OK;
        }
    }

    @Command(name = "completion", description = "Print tab completion for bash and zsh: source <(sluice completion)")
    static final class Completion extends Subcommand {
        @Override
        int execute() {
            out().print(AutoComplete.bash("sluice", spec.root().commandLine()));
            return ExitCode.OK;
        }
    }
}
