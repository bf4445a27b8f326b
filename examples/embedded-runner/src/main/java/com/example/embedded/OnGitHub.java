package com.example.embedded;

import dev.sluice.github.GitHubBoard;
import dev.sluice.github.GitHubForge;
import dev.sluice.port.Board;
import dev.sluice.port.Forge;
import dev.sluice.runner.Project;

/** The shop with the built-in adapters for GitHub in place of our own. */
public final class OnGitHub {
    private OnGitHub() {}

    public static Project shop(String token) {
        Board board = GitHubBoard.builder().owner("acme").number(7).repository("acme/shop").token(token).build();
        Forge forge = GitHubForge.builder().repository("acme/shop").token(token).build();
        return Project.builder()
                .name("shop")
                .repo("https://github.com/acme/shop.git")
                .board(board)
                .forge(forge)
                .build();
    }
}
