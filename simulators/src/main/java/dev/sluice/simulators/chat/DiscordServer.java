package dev.sluice.simulators.chat;

import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The server that the simulated channel is on: its roles, and who may do what in the channel. */
public final class DiscordServer {
    static final String ID = "900000000000000010";
    static final String PARENT = "900000000000000020";

    /** A permission, with its bit. */
    public enum Permission {
        ADMINISTRATOR(3),
        VIEW_CHANNEL(10),
        SEND_MESSAGES(11),
        READ_MESSAGE_HISTORY(16),
        CONNECT(20),
        MANAGE_THREADS(34),
        SEND_MESSAGES_IN_THREADS(38);

        private final int bit;

        Permission(int bit) {
            this.bit = bit;
        }
    }

    /** A role, or the bot as a member. */
    public enum Holder {
        EVERYONE(ID),
        BOTS_ROLE("900000000000000011"),
        BOTS_OTHER_ROLE("900000000000000012"),
        STRANGERS_ROLE("900000000000000013"),
        BOT(DiscordSimulator.BOT);

        private final String id;

        Holder(String id) {
            this.id = id;
        }
    }

    /** A kind of channel, with its number. */
    public enum Kind {
        TEXT(0),
        VOICE(2),
        THREAD(11),
        LOCKED_THREAD(11),
        FORUM(15);

        private final int type;

        Kind(int type) {
            this.type = type;
        }
    }

    private final Map<Holder, Set<Permission>> granted = new EnumMap<>(Holder.class);
    private final Map<Holder, Set<Permission>> allowed = new EnumMap<>(Holder.class);
    private final Map<Holder, Set<Permission>> denied = new EnumMap<>(Holder.class);
    private Kind kind = Kind.TEXT;
    private List<String> features = List.of();
    private Instant timedOutUntil = Instant.EPOCH;

    DiscordServer() {
        of(granted, Holder.EVERYONE)
                .addAll(EnumSet.complementOf(EnumSet.of(Permission.ADMINISTRATOR, Permission.MANAGE_THREADS)));
    }

    /** Gives a role a permission throughout the server. */
    public synchronized void grant(Holder role, Permission permission) {
        of(granted, role).add(permission);
    }

    public synchronized void revoke(Holder role, Permission permission) {
        of(granted, role).remove(permission);
    }

    /** Adds an overwrite to the channel, or to a thread's parent. */
    public synchronized void allow(Holder holder, Permission permission) {
        of(allowed, holder).add(permission);
    }

    public synchronized void deny(Holder holder, Permission permission) {
        of(denied, holder).add(permission);
    }

    public synchronized void makeChannel(Kind kind) {
        this.kind = kind;
    }

    public synchronized void makeCommunity() {
        features = List.of("COMMUNITY", "NEWS");
    }

    public synchronized void timeOutBot(Instant until) {
        timedOutUntil = until;
    }

    synchronized boolean maySend(Instant now) {
        return kind != Kind.FORUM
                && may(Permission.VIEW_CHANNEL)
                && may(isThread() ? Permission.SEND_MESSAGES_IN_THREADS : Permission.SEND_MESSAGES)
                && (kind != Kind.LOCKED_THREAD || may(Permission.MANAGE_THREADS))
                && (!timedOutUntil.isAfter(now) || isGranted(Permission.ADMINISTRATOR));
    }

    synchronized boolean mayFetchMessages() {
        return kind != Kind.VOICE || may(Permission.CONNECT);
    }

    /** The most specific overwrite that names the permission decides. */
    synchronized boolean may(Permission permission) {
        if (isGranted(Permission.ADMINISTRATOR)) {
            return true;
        }
        for (List<Holder> rank : List.of(
                List.of(Holder.BOT), List.of(Holder.BOTS_ROLE, Holder.BOTS_OTHER_ROLE), List.of(Holder.EVERYONE))) {
            if (names(allowed, rank, permission) || names(denied, rank, permission)) {
                return names(allowed, rank, permission);
            }
        }
        return isGranted(permission);
    }

    synchronized Map<String, Object> guild() {
        var roles = Stream.of(Holder.values())
                .filter(holder -> holder != Holder.BOT)
                .map(role -> Map.of("id", role.id, "permissions", bits(granted, role)))
                .toList();
        return Map.of("id", ID, "owner_id", DiscordSimulator.OPERATOR, "roles", roles, "features", features);
    }

    /** A timeout that has ended stays on the member, as a time in the past. */
    synchronized Map<String, Object> member() {
        var member = new HashMap<String, Object>();
        member.put("roles", List.of(Holder.BOTS_ROLE.id, Holder.BOTS_OTHER_ROLE.id));
        member.put(
                "communication_disabled_until",
                timedOutUntil.equals(Instant.EPOCH)
                        ? null
                        : timedOutUntil.toString().replace("Z", "+00:00"));
        return member;
    }

    /** A thread has no overwrites of its own. */
    synchronized Map<String, Object> channel() {
        var channel = new HashMap<String, Object>(
                isThread()
                        ? Map.of("parent_id", PARENT, "thread_metadata", Map.of("locked", kind == Kind.LOCKED_THREAD))
                        : parent());
        channel.putAll(Map.of("id", DiscordSimulator.CHANNEL, "guild_id", ID, "type", kind.type));
        return channel;
    }

    synchronized Map<String, Object> parent() {
        var overwrites = Stream.of(Holder.values())
                .map(holder -> Map.of(
                        "id",
                        holder.id,
                        "type",
                        holder == Holder.BOT ? 1 : 0,
                        "allow",
                        bits(allowed, holder),
                        "deny",
                        bits(denied, holder)))
                .toList();
        return Map.of("id", PARENT, "guild_id", ID, "type", Kind.TEXT.type, "permission_overwrites", overwrites);
    }

    private boolean isThread() {
        return kind == Kind.THREAD || kind == Kind.LOCKED_THREAD;
    }

    private boolean isGranted(Permission permission) {
        return names(granted, List.of(Holder.EVERYONE, Holder.BOTS_ROLE, Holder.BOTS_OTHER_ROLE), permission);
    }

    private static boolean names(Map<Holder, Set<Permission>> table, List<Holder> holders, Permission permission) {
        return holders.stream().anyMatch(holder -> of(table, holder).contains(permission));
    }

    private static String bits(Map<Holder, Set<Permission>> table, Holder holder) {
        return Long.toString(of(table, holder).stream()
                .mapToLong(permission -> 1L << permission.bit)
                .sum());
    }

    private static Set<Permission> of(Map<Holder, Set<Permission>> table, Holder holder) {
        return table.computeIfAbsent(holder, unused -> EnumSet.noneOf(Permission.class));
    }
}
