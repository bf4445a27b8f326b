package dev.sluice.runner.internal.dashboard;

import gg.jte.html.HtmlContent;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.task.list.items.TaskListItemsExtension;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** Renders people's and agents' Markdown. Their own markup stays text, and nothing that it names is loaded. */
final class Markdown {
    /** Some texts take a parser quadratic time, so a longer one is shown as it was written. */
    static final int LONGEST = 100_000;

    private static final int DEEPEST = 40;
    private static final int MOST_CELLS = 20_000;
    private static final Pattern SAFE_ADDRESS = Pattern.compile("(?i)https?://|mailto:");
    private static final List<Extension> EXTENSIONS = List.of(
            TablesExtension.builder().maxCells(MOST_CELLS).build(),
            StrikethroughExtension.builder().requireTwoTildes(true).build(),
            TaskListItemsExtension.create());
    private static final Parser PARSER = Parser.builder()
            .extensions(EXTENSIONS)
            .enabledBlockTypes(Set.of(
                    Heading.class,
                    ThematicBreak.class,
                    FencedCodeBlock.class,
                    IndentedCodeBlock.class,
                    BlockQuote.class,
                    ListBlock.class))
            .maxOpenBlockParsers(DEEPEST)
            .maxInlineNesting(DEEPEST)
            .build();
    private static final HtmlRenderer RENDERER = HtmlRenderer.builder()
            .extensions(EXTENSIONS)
            .escapeHtml(true)
            .softbreak("<br>\n")
            .attributeProviderFactory(context -> (node, tag, attributes) -> {
                if (node instanceof Link) {
                    attributes.put("rel", "noreferrer");
                } else if (tag.equals("code")) {
                    // A fence's label could otherwise borrow the page's own classes.
                    attributes.remove("class");
                }
            })
            .build();

    private Markdown() {}

    /** For an element of the class {@code markdown}. */
    static HtmlContent of(String text) {
        String html = html(text.startsWith("\uFEFF") ? text.substring(1) : text);
        return output -> output.writeContent(html);
    }

    private static String html(String text) {
        if (text.length() > LONGEST) {
            return asWritten(text);
        }
        try {
            Node document = PARSER.parse(text);
            document.accept(new Tamer());
            return RENDERER.render(document);
        } catch (IllegalArgumentException tooManyCells) {
            return asWritten(text);
        }
    }

    private static String asWritten(String text) {
        return "<p class=\"prose\">" + RENDERER.render(new Text(text)) + "</p>";
    }

    /** Leaves only links that are safe to follow, and puts headings below the page's own. */
    private static final class Tamer extends AbstractVisitor {
        /** References can repeat one long address until the page is a thousand times its text. */
        private long roomForAddresses = 2L * LONGEST;

        private boolean inLink;

        @Override
        public void visit(Heading heading) {
            heading.setLevel(Math.min(6, heading.getLevel() + 2));
            visitChildren(heading);
        }

        @Override
        public void visit(Link link) {
            replace(link, link.getDestination());
        }

        @Override
        public void visit(Image image) {
            replace(image, image.getDestination());
        }

        private void replace(Node node, String address) {
            roomForAddresses -= address.length();
            boolean fits = roomForAddresses >= 0;
            boolean wasInLink = inLink;
            boolean links = fits && !inLink && SAFE_ADDRESS.matcher(address).lookingAt();
            inLink |= links;
            visitChildren(node);
            inLink = wasInLink;
            if (fits && node.getFirstChild() == null) {
                node.appendChild(new Text(address));
            }
            Link link = new Link(address, null);
            if (links) {
                node.insertBefore(link);
            }
            for (Node child = node.getFirstChild(); child != null; child = node.getFirstChild()) {
                if (links) {
                    link.appendChild(child);
                } else {
                    node.insertBefore(child);
                }
            }
            node.unlink();
        }
    }
}
