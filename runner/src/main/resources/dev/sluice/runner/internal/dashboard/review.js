// A ticket's change.
