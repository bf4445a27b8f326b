package dev.sluice.linear;

/** Every GraphQL operation that the adapter sends. */
enum Query {
    TEAM("""
            query Team($key: String!, $after: String) {
              teams(filter: {key: {eqIgnoreCase: $key}}, first: 1) { nodes {
                id
                triageEnabled
                states(first: 100, after: $after) { nodes { id name type position } pageInfo { hasNextPage endCursor } }
              } }
            }"""),

    TEAM_KEYS("""
            query TeamKeys($after: String) {
              teams(first: 250, after: $after) { nodes { key } pageInfo { hasNextPage endCursor } }
            }"""),

    LABEL("""
            query Label($label: String!) {
              issueLabels(filter: {name: {eqIgnoreCase: $label}}, first: 1) { nodes { id } }
            }"""),

    AUTOMATIONS("""
            query Automations($team: String!, $after: String) {
              team(id: $team) { gitAutomationStates(first: 100, after: $after) {
                nodes { event state { name } targetBranch { branchPattern } }
                pageInfo { hasNextPage endCursor }
              } }
            }"""),

    ISSUES("""
            query Issues($filter: IssueFilter!, $orderBy: PaginationOrderBy!, $archived: Boolean!, $first: Int!,
                         $after: String, $label: String!, $labelled: Boolean!,
                         $commented: CommentFilter, $withComments: Boolean! = false) {
              issues(filter: $filter, orderBy: $orderBy, includeArchived: $archived, first: $first, after: $after) {
                nodes { ...card }
                pageInfo { hasNextPage endCursor }
              }
              ...newestComments @include(if: $withComments)
            }""" + Fragments.CARD + Fragments.NEWEST_COMMENTS),

    // What is left to ask for when one issue's error takes a whole page of ISSUES with it.
    ISSUE_IDS("""
            query IssueIds($filter: IssueFilter!, $orderBy: PaginationOrderBy!, $archived: Boolean!, $first: Int!,
                           $after: String, $commented: CommentFilter, $withComments: Boolean! = false) {
              issues(filter: $filter, orderBy: $orderBy, includeArchived: $archived, first: $first, after: $after) {
                nodes { id updatedAt archivedAt }
                pageInfo { hasNextPage endCursor }
              }
              ...newestComments @include(if: $withComments)
            }""" + Fragments.NEWEST_COMMENTS),

    // The pages that follow the newest comments.
    COMMENTED("""
            query Commented($commented: CommentFilter!, $first: Int!, $after: String) {
              comments(filter: $commented, orderBy: createdAt, first: $first, after: $after) {
                nodes { id issueId }
                pageInfo { hasNextPage endCursor }
              }
            }"""),

    CHILDREN("""
            query Children($parents: [ID!]!, $first: Int!, $after: String) {
              issues(filter: {parent: {id: {in: $parents}}}, includeArchived: true, first: $first, after: $after) {
                nodes { id identifier archivedAt trashed state { type } parent { id } }
                pageInfo { hasNextPage endCursor }
              }
            }"""),

    DISCUSSION("""
            query Discussion($id: ID!, $first: Int!, $after: String) {
              issues(filter: {id: {eq: $id}}, includeArchived: true, first: 1) { nodes {
                comments(orderBy: createdAt, first: $first, after: $after) { ...comments }
              } }
            }""" + Fragments.COMMENTS),

    WHOLE("""
            query Whole($id: ID!, $first: Int!, $related: Int!, $label: String!, $labelled: Boolean!) {
              issues(filter: {id: {eq: $id}}, includeArchived: true, first: 1) { nodes {
                ...fields
                comments(orderBy: createdAt, first: $first) { ...comments }
                parent { ...related description }
                children(first: $related, includeArchived: true) {
                  nodes { ...related description }
                  pageInfo { hasNextPage endCursor }
                }
                inverseRelations(first: $related, includeArchived: true) {
                  nodes { type archivedAt issue { ...related } }
                  pageInfo { hasNextPage endCursor }
                }
                history(first: $related) { ...edits }
                attachments(first: $related) {
                  nodes { title url creator { guest app } externalUserCreator { id } }
                  pageInfo { hasNextPage endCursor }
                }
              } }
            }
            fragment related on Issue {
              id identifier title archivedAt trashed
              state { type }
              creator { guest app } botActor { type } externalUserCreator { id } asksExternalUserRequester { id }
            }""" + Fragments.FIELDS + Fragments.COMMENTS + Fragments.EDITS),

    HISTORY("""
            query History($id: ID!, $first: Int!, $after: String) {
              issues(filter: {id: {eq: $id}}, includeArchived: true, first: 1) {
                nodes { history(first: $first, after: $after) { ...edits } }
              }
            }""" + Fragments.EDITS),

    RELATIONS("""
            query Relations($ids: [ID!]!, $first: Int!, $after: String) {
              issues(filter: {id: {in: $ids}}, includeArchived: true, first: $first) { nodes {
                id
                inverseRelations(first: 50, after: $after, includeArchived: true) { ...relations }
              } }
            }""" + Fragments.RELATIONS),

    BLOCKING("""
            query Blocking($ids: [ID!]!, $first: Int!, $after: String) {
              issues(filter: {id: {in: $ids}}, includeArchived: true, first: $first, after: $after) {
                nodes { id relations(first: 50) { nodes { type relatedIssue { id } } } }
                pageInfo { hasNextPage endCursor }
              }
            }"""),
    POSITIONS("""
            query Positions($team: ID!, $column: String!, $first: Int!, $after: String) {
              issues(filter: {team: {id: {eq: $team}}, state: {name: {eq: $column}}}, first: $first, after: $after) {
                nodes { prioritySortOrder }
                pageInfo { hasNextPage endCursor }
              }
            }"""),

    MOVE("""
            mutation Move($id: String!, $state: String!, $label: String!, $labelled: Boolean!) {
              issueUpdate(id: $id, input: {stateId: $state}) { success issue { ...card } }
            }""" + Fragments.CARD),

    REORDER("""
            mutation Reorder($id: String!, $position: Float!) {
              issueUpdate(id: $id, input: {prioritySortOrder: $position}) { success }
            }"""),

    COMMENT("""
            mutation Comment($id: String!, $issue: String!, $thread: String, $body: String!) {
              commentCreate(input: {id: $id, issueId: $issue, parentId: $thread, body: $body}) { success }
            }"""),

    // Not attachmentLinkGitHubPR or attachmentLinkURL, which can make Linear move the issue with its pull request.
    ATTACH("""
            mutation Attach($issue: String!, $url: String!, $title: String!) {
              attachmentCreate(input: {issueId: $issue, url: $url, title: $title}) { success }
            }"""),

    // The team's default template could add the scope label.
    FOLLOW_UP("""
            mutation FollowUp($id: String!, $team: String!, $state: String!, $title: String!, $body: String!) {
              issueCreate(input: {
                id: $id, teamId: $team, stateId: $state, title: $title, description: $body, useDefaultTemplate: false
              }) { success }
            }""");

    final String document;

    Query(String document) {
        this.document = document;
    }

    /** Whether it lists issues with their ids, for a reader that heeds {@link IssueFaults}. */
    boolean listsIssues() {
        return this == ISSUES || this == RELATIONS || this == BLOCKING || this == CHILDREN || this == WHOLE;
    }

    /** Whether it pages through a list, as many at a time as the variable {@code first} says, and can do with fewer. */
    boolean shrinks() {
        return switch (this) {
            case ISSUES, ISSUE_IDS, COMMENTED, CHILDREN, BLOCKING, DISCUSSION, HISTORY, POSITIONS -> true;
            default -> false;
        };
    }

    private static final class Fragments {
        static final String FIELDS = """

                fragment fields on Issue {
                  id identifier title description url priority prioritySortOrder createdAt updatedAt archivedAt trashed
                  state { name type }
                  team { id }
                  labels(filter: {name: {eqIgnoreCase: $label}}, first: 1) @include(if: $labelled) { nodes { id } }
                }""";

        static final String RELATIONS = """

                fragment relations on IssueRelationConnection {
                  nodes { type archivedAt issue { id identifier archivedAt trashed state { type } } }
                  pageInfo { hasNextPage endCursor }
                }""";

        // A page of 250 cards costs about 9,600 of the 10,000 points that a query may.
        static final String CARD = """

                fragment card on Issue {
                  ...fields
                  inverseRelations(first: 5, includeArchived: true) { ...relations }
                  comments(orderBy: createdAt, first: 1) { nodes { id } }
                  parent { id }
                  children(first: 1, includeArchived: true) { nodes { id } }
                }""" + FIELDS + RELATIONS;

        static final String EDITS = """

                fragment edits on IssueHistoryConnection {
                  nodes {
                    updatedAt toTitle updatedDescription
                    actor { name guest app } descriptionUpdatedBy { name guest app } botActor { name }
                  }
                  pageInfo { hasNextPage endCursor }
                }""";

        static final String NEWEST_COMMENTS = """

                fragment newestComments on Query {
                  comments(filter: $commented, orderBy: createdAt, first: 25) {
                    nodes { id issueId createdAt }
                    pageInfo { hasNextPage endCursor }
                  }
                }""";

        static final String COMMENTS = """

                fragment comments on CommentConnection {
                  nodes {
                    id body quotedText createdAt editedAt parentId
                    user { id name email active guest app isMe }
                    botActor { type name }
                    externalUser { name }
                  }
                  pageInfo { hasNextPage endCursor }
                }""";
    }
}
