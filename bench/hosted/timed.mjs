/** Resolves to the milliseconds that `action` takes, after `check` has accepted its result. */
export async function timed(action, check = () => true) {
  const start = performance.now();
  const result = await action();
  const time = performance.now() - start;
  if (!(await check(result))) throw new Error("A result was wrong.");
  return time;
}
