// Runs the charts of XStateAgreementTest in XState. Reads one chart a line, as JSON, and prints one line for each:
// what holds after the start and after each input, separated by tabs.
import { createInterface } from 'node:readline';
import { assign, createActor, createMachine, fromObservable } from 'xstate';

const MODULUS = 5;

/** XState's SimulatedClock jumps to the end of an advance, so a timer that is started on the way would count from there. */
class Clock {
  now = 0;
  timers = [];

  setTimeout(fire, delay) {
    const timer = { fire, at: this.now + delay };
    this.timers.push(timer);
    return timer;
  }

  clearTimeout(timer) {
    this.timers = this.timers.filter((other) => other !== timer);
  }

  /** By deadline, and equals in the order in which they were set, as with the real setTimeout. */
  pending() {
    return this.timers.toSorted((one, other) => one.at - other.at);
  }

  advance(millis) {
    const end = this.now + millis;
    for (let [next] = this.pending(); next && next.at <= end; [next] = this.pending()) {
      this.clearTimeout(next);
      this.now = next.at;
      next.fire();
    }
    this.now = end;
  }
}

const list = (items) => `[${items.join(', ')}]`;
const leaf = (value) => (typeof value === 'string' ? value : leaf(Object.values(value)[0]));

function machine(chart, world) {
  const delays = {};

  const update = ({ counter, from, times, plus }) =>
    assign({ counters: ({ context }) => context.counters.with(counter, (context.counters[from] * times + plus) % MODULUS) });

  const actions = ({ name, updates }) => [
    ...updates.map(update),
    ({ context }) => world.effects.push(`${name} saw ${list(context.counters)}`),
  ];

  const transition = (row, source) => ({
    guard: row.guards.length
      ? ({ context }) => row.guards.every(({ counter, min, max }) => min <= context.counters[counter] && context.counters[counter] <= max)
      : undefined,
    target: row.target ? `#${row.target}` : undefined,
    reenter: row.target === source,
    actions: actions(row.action),
  });

  // An observable can end at once, so that its end is the reply, and is told if it is stopped before that.
  const request = fromObservable(({ input }) => ({
    subscribe(observer) {
      world.requests.push(`ask ${input.state} saw ${list(input.counters)}`);
      world.askings.push(observer);
      return { unsubscribe: () => world.requests.push(`cancel ${input.state}`) };
    },
  }));

  function node(state) {
    const rows = (...kinds) => chart.rows.filter((row) => row.sources.includes(state.name) && kinds.includes(row.on.kind));
    const transitions = (some) => some.map((row) => transition(row, state.name));
    // A class's row is listed under each of its events, since XState would try a wildcard after the state's other rows.
    const on = {};
    for (const row of rows('CONSTANTS', 'CLASS')) {
      row.on.events.forEach((event) => (on[event] ??= []).push(transition(row, state.name)));
    }
    // Delays have names, since XState would make one timer of all a state's equal numbers.
    const after = {};
    for (const { name, millis, plusCounter } of state.timers) {
      delays[name] = plusCounter ? ({ context }) => millis + context.counters[0] : millis;
      after[name] = transitions(rows('TIMER').filter((row) => row.on.name === name));
    }
    for (const row of rows('DELAY')) {
      const name = `${row.on.millis} after ${row.sources.toSorted().join(' or ')}`;
      delays[name] = row.on.millis;
      (after[name] ??= []).push(transition(row, state.name));
    }
    const input = ({ context }) => ({ state: state.name, counters: context.counters });
    return {
      id: state.name,
      initial: state.children[0],
      states: nodes(state.name),
      entry: state.entry.flatMap(actions),
      exit: state.exit.flatMap(actions),
      on,
      after,
      always: transitions(rows('EVENTLESS')),
      invoke: state.asks ? { id: state.name, src: request, input, onDone: transitions(rows('REPLY')) } : undefined,
    };
  }

  const nodes = (parent) =>
    Object.fromEntries(chart.states.filter((state) => state.parent === parent).map((state) => [state.name, node(state)]));

  return createMachine({ context: { counters: chart.counters }, initial: chart.initial, states: nodes(null) }, { delays });
}

function run(chart) {
  const world = { effects: [], requests: [], askings: [] };
  const clock = new Clock();

  // XState puts off starting and stopping an actor, but its inspector shows where among the effects it decides to.
  function inspect({ action }) {
    if (action?.type === 'xstate.spawnChild') {
      world.effects.push(`ask ${action.params.id}`);
    } else if (action?.type === 'xstate.stopChild' && action.params?.getSnapshot().status === 'active') {
      world.effects.push(`cancel ${action.params.id}`);
    }
  }

  const actor = createActor(machine(chart, world), { clock, inspect }).start();

  function observe() {
    const { status, error, value, context } = actor.getSnapshot();
    if (status !== 'active') {
      throw new Error(`XState stopped in the chart of seed ${chart.seed}`, { cause: error });
    }
    return [
      `state ${leaf(value)}`,
      `facts ${list(context.counters)}`,
      `effects ${list(world.effects.splice(0))}`,
      `requests ${list(world.requests.splice(0))}`,
      `deadlines ${list(clock.pending().map((timer) => timer.at))}`,
    ].join(' | ');
  }

  const seen = [observe()];
  for (const { event, advance, answer } of chart.inputs) {
    if (event !== undefined) {
      actor.send({ type: event });
    } else if (advance !== undefined) {
      clock.advance(advance);
    } else {
      world.askings.at(-1 - answer)?.complete();
    }
    seen.push(observe());
  }
  return seen;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(run(JSON.parse(line)).join('\t'));
}
