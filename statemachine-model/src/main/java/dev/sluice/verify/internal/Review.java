package dev.sluice.verify.internal;

/**
 * What reviewers really said of a commit, kept apart from what the machine believes.
 *
 * @param lenses how many reviews it has had in this round
 * @param blocking how many blocking findings still stand
 */
record Review(String commit, int lenses, int blocking) {
    static final Review NONE = new Review("", 0, 0);

    /** Lessons and a clean merge of the base keep a verdict. */
    Review carried(String from, String to) {
        return commit.equals(from) ? new Review(to, lenses, blocking) : this;
    }
}
