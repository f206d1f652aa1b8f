/** `work` done once for each key. Past `most` keys it starts afresh, so that a long-lived process stays small. */
export function memoised<Result extends object>(most: number, work: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    let result = results.get(key);
    if (!result) {
      if (results.size === most) results.clear();
      result = work(key);
      results.set(key, result);
    }
    return result;
  };
}
