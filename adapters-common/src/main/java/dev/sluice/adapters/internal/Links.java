package dev.sluice.adapters.internal;

import dev.sluice.port.Attachment;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the files that a ticket's text links to. It finds each address and then looks a bounded way around it for a name,
 * because anyone may write the text, and a Markdown parser can be made to take quadratic time.
 */
public final class Links {
    private static final int MOST_URL = 4096;
    private static final int REACH = 300;

    private static final String PLAIN = "[^\\s\\p{Z}<>\"'`|\\[\\]()\\\\]";
    private static final Pattern ADDRESS = Pattern.compile(
            "(?<enclosed>(?<=\\(<|: <)https?://[^<>\\r\\n]++(?=>)"
                    + "|(?<==\")https?://[^\"<>\\r\\n]++(?=\")"
                    + "|(?<==')https?://[^'<>\\r\\n]++(?='))"
                    + "|https?://(?:" + PLAIN + "++|'(?=\\w)|\\\\[-_*~()&#.]|\\(" + PLAIN + "*+\\))++",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern REFERENCE = Pattern.compile("\\[([^\\[\\]]*+)](?:\\[([^\\[\\]]*+)])?+(?![:(])");
    private static final Pattern ALT =
            Pattern.compile("\\salt\\s*+=\\s*+(?:\"([^\"]*+)\"|'([^']*+)')", Pattern.CASE_INSENSITIVE);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(\\p{Punct})");
    private static final Pattern DOT_SEGMENT = Pattern.compile("[/\\\\]\\.\\.?(?:[/\\\\;]|$)");
    private static final Pattern SPACES = Pattern.compile("\\s++");

    /** A place where the text uses a link. The label may be empty. */
    private record Use(int position, String label) {}

    private record Link(Use use, URI address) {}

    private final String text;
    private final Map<String, Use> references = new HashMap<>();

    private Links(String text) {
        this.text = text;
        Matcher reference = REFERENCE.matcher(text);
        while (reference.find()) {
            String label = reference.group(1);
            String id = reference.group(2);
            references.putIfAbsent(normal(id == null || id.isBlank() ? label : id), new Use(reference.start(), label));
        }
    }

    /**
     * The distinct links that {@code ownHost} accepts, in order, each named by its label or else by the end of its path.
     * It is asked only about HTTP addresses with a host, and with no login or dot segment. Each URL is a valid URI.
     */
    public static List<Attachment> attachments(String markdown, Predicate<URI> ownHost) {
        Map<URI, String> labels = new LinkedHashMap<>();
        for (Link link : new Links(markdown).accepted(ownHost)) {
            labels.merge(link.address(), name(link.use().label()), (first, later) -> first.isEmpty() ? later : first);
        }
        return labels.entrySet().stream()
                .map(link -> new Attachment(
                        link.getValue().isEmpty() ? lastSegment(link.getKey()) : link.getValue(),
                        link.getKey().toString()))
                .toList();
    }

    /** A comment without its quotations, whose links may be anyone's. */
    public static String unquoted(String markdown) {
        return markdown.lines()
                .filter(line -> !line.stripLeading().startsWith(">"))
                .collect(Collectors.joining("\n"));
    }

    /** Whether an address leads where it seems to. A server resolves dot segments only after a prefix has been checked. */
    static boolean isPlain(URI address) {
        return ("https".equalsIgnoreCase(address.getScheme()) || "http".equalsIgnoreCase(address.getScheme()))
                && address.getHost() != null
                && address.getPort() <= 65_535
                && address.getRawUserInfo() == null
                && !DOT_SEGMENT.matcher(address.getPath()).find();
    }

    private List<Link> accepted(Predicate<URI> ownHost) {
        List<Link> links = new ArrayList<>();
        Matcher found = ADDRESS.matcher(text);
        while (found.find()) {
            int start = found.start();
            boolean delimited = found.group("enclosed") != null
                    || text.startsWith("](", start - 2)
                    || (text.startsWith("<", start - 1) && text.startsWith(">", found.end()));
            parse(delimited ? found.group() : withoutPunctuation(found.group()))
                    .filter(ownHost)
                    .ifPresent(address -> links.add(new Link(use(start, found.end()), address)));
        }
        links.sort(Comparator.comparingInt(link -> link.use().position()));
        return links;
    }

    private static String withoutPunctuation(String bare) {
        int end = bare.length();
        while (".,;:!?*_~".indexOf(bare.charAt(end - 1)) >= 0) {
            end--;
        }
        return bare.substring(0, end);
    }

    private static Optional<URI> parse(String written) {
        if (written.length() > MOST_URL) {
            return Optional.empty();
        }
        String url = unescape(written).strip().replace(" ", "%20");
        int fragment = url.indexOf('#');
        try {
            return Optional.of(new URI(fragment < 0 ? url : url.substring(0, fragment)))
                    .filter(Links::isPlain);
        } catch (URISyntaxException notAnAddress) {
            return Optional.empty();
        }
    }

    private Use use(int start, int end) {
        String before = text.substring(Math.max(0, start - REACH), start);
        String lead = (before.endsWith("<") ? before.substring(0, before.length() - 1) : before).stripTrailing();
        if (lead.endsWith("](")) {
            return new Use(start, label(lead));
        }
        if (lead.endsWith("]:")) {
            return references.getOrDefault(normal(label(lead)), new Use(start, label(lead)));
        }
        int tag = before.lastIndexOf('<');
        if (tag < 0 || !before.regionMatches(true, tag, "<img", 0, 4) || before.indexOf('>', tag) >= 0) {
            return new Use(start, "");
        }
        String after = text.substring(end, Math.min(text.length(), end + REACH));
        Matcher alt = ALT.matcher(before.substring(tag) + after.split(">", 2)[0]);
        return new Use(start, alt.find() ? alt.group(alt.start(1) >= 0 ? 1 : 2) : "");
    }

    /** What stands in the brackets that close just before the last character. */
    private static String label(String lead) {
        int close = lead.length() - 2;
        int depth = 0;
        for (int i = close - 1; i >= 0; i--) {
            boolean escaped = i > 0 && lead.charAt(i - 1) == '\\';
            if (!escaped && lead.charAt(i) == ']') {
                depth++;
            } else if (!escaped && lead.charAt(i) == '[' && depth-- == 0) {
                return lead.substring(i + 1, close);
            }
        }
        return "";
    }

    /** Empty for a label that is an address or holds an image, or that is too long to be a name. */
    private static String name(String label) {
        boolean useless = label.length() > REACH || label.contains("://") || label.contains("![");
        return useless ? "" : SPACES.matcher(unescape(label)).replaceAll(" ").strip();
    }

    private static String lastSegment(URI address) {
        String[] segments = address.getPath().split("/", 0);
        return segments.length == 0 || segments[segments.length - 1].isBlank() ? "file" : segments[segments.length - 1];
    }

    private static String normal(String reference) {
        return SPACES.matcher(reference.strip()).replaceAll(" ").toLowerCase(Locale.ROOT);
    }

    private static String unescape(String written) {
        return ESCAPE.matcher(written).replaceAll("$1").replace("&amp;", "&");
    }
}
