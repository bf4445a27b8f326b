package dev.sluice.port;

/** A card's parent, sub-issue or blocker. If a stranger has had a hand in its text, the title and body are empty. */
public record RelatedIssue(String key, String title, String body, Progress progress) {}
