// Predicts a proof's time on more cores, from the time of each of its tasks on one.

/** A trace is one event a line. Each gets the time that passed before it, and the phase that time belongs to. */
export function parseTrace(text) {
  let [last, phase] = [0, "start"];
  return text
    .trim()
    .split("\n")
    .map((line) => {
      const [time, kind] = line.split(" ");
      const event = { kind, phase, duration: time - last };
      [last, phase] = [Number(time), /"(.*)"/.exec(kind)?.[1] ?? phase];
      return event;
    });
}

export const totalTime = (events) => events.reduce((sum, { duration }) => sum + duration, 0);

/** The graph of a trace: each stretch of work, with the stretches that wait for it. Returns the first. */
function stretches(events) {
  const stretch = (...before) => {
    const next = { duration: 0, waitsFor: before.length, followers: [] };
    for (const other of before) other.followers.push(next);
    return next;
  };
  const [first, forks] = [stretch(), []];
  let current = first;
  for (const { kind, duration } of events) {
    current.duration += duration;
    if (kind === "Fork") forks.push({ start: current, ends: [] });
    if (kind === "TaskEnd") forks.at(-1).ends.push(current);
    if (kind === "Fork" || kind === "TaskEnd") current = stretch(forks.at(-1).start);
    if (kind === "Join") current = stretch(current, ...forks.pop().ends);
  }
  return first;
}

/** The time on `threads` threads that each take the task that has been ready longest. */
export function replay(events, threads) {
  const [ready, running] = [[stretches(events)], []];
  let now = 0;
  while (ready.length + running.length > 0) {
    for (const task of ready.splice(0, threads - running.length)) running.push({ task, end: now + task.duration });
    const { task, end } = running.sort((a, b) => b.end - a.end).pop();
    now = end;
    for (const follower of task.followers) if (--follower.waitsFor === 0) ready.push(follower);
  }
  return now;
}
