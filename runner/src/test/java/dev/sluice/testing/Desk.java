package dev.sluice.testing;

import dev.sluice.runner.Project;
import java.util.List;

/** A board and a forge, and a person who uses them. The same test can then run on any pair. */
public interface Desk extends AutoCloseable {
    /** Gives the project its board and forge. Called once, before anything else. */
    void equip(Project.Builder project, Rig rig);

    /** Adds a card and returns its key. */
    String add(String title, String column);

    void block(String key, String blockerKey);

    void drag(String key, String column);

    String column(String key);

    List<String> comments(String key);

    void merge(long pullRequest);

    void close(long pullRequest);

    @Override
    default void close() {}
}
