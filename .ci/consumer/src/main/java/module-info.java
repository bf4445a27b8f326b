module com.example.consumer {
    requires dev.sluice.adapters;
    requires dev.sluice.docs;
    requires dev.sluice.gitea;
    requires dev.sluice.github;
    requires dev.sluice.linear;
    requires dev.sluice.model;
    requires dev.sluice.runner;
    requires dev.sluice.testkit;
}
