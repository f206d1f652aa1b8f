import type { Point } from "./timeline.ts";

const MOST_POINTS = 400;
const POINTS_MERGED = 4;

/** One value over time. However long the run, it keeps few points, and never loses the highest or the lowest. */
export class Plot {
  private kept: Point[] = [];
  private last: Point | undefined;

  add(frame: number, value: number): void {
    const point: Point = [frame, value];
    if (value !== this.last?.[1]) this.kept.push(point);
    this.last = point;
    if (this.kept.length < MOST_POINTS) return;
    const framesPerBucket = ((frame - this.kept[0]![0] + 1) * POINTS_MERGED) / MOST_POINTS;
    this.kept = this.extremes(framesPerBucket);
  }

  points(): Point[] {
    return this.last && this.last !== this.kept.at(-1) ? [...this.kept, this.last] : this.kept;
  }

  private extremes(framesPerBucket: number): Point[] {
    const buckets = new Map<number, { low: Point; high: Point }>();
    for (const point of this.kept) {
      const index = Math.floor(point[0] / framesPerBucket);
      const { low = point, high = point } = buckets.get(index) ?? {};
      buckets.set(index, { low: point[1] < low[1] ? point : low, high: point[1] > high[1] ? point : high });
    }
    const ends = [this.kept[0], this.last];
    const chosen = new Set([...ends, ...[...buckets.values()].flatMap(({ low, high }) => [low, high])]);
    return this.kept.filter((point) => chosen.has(point));
  }
}
