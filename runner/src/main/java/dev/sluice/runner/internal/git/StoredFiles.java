package dev.sluice.runner.internal.git;

import java.util.List;

/**
 * A worktree's files at one moment.
 *
 * @param tree what may be committed
 * @param files the same with the hooks' edits
 * @param unkept the agent's changes that the tree lacks, each in a sentence that names the path
 */
record StoredFiles(String tree, String files, List<String> unkept) {}
