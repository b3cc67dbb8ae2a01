import type { Target } from '../../base/target.js';
import { refreshStanding } from '../standings.js';
import type { Sql } from '../statements.js';

/** What the registry has to check. All of it is in the database, and the caller makes each change a transaction. */
export class Schedule {
  constructor(private readonly sql: Sql) {}

  private count(where: string, ...values: unknown[]): number {
    return this.sql<number>(`SELECT count(*) FROM schedule WHERE ${where}`).pluck().get(values) as number;
  }

  submit({ name, host }: Target, now: number, orElse?: string): void {
    this.sql(
      `INSERT INTO schedule VALUES (@name, @host, 0, @now, 0, @now, 1, @orElse)
       ON CONFLICT DO UPDATE SET hopeful_at = @now, submitted_at = @now, is_waiting = 1, or_else = @orElse`,
    ).run({ name, host, now, orElse });
    refreshStanding(this.sql, host);
  }

  /** The submissions that have no result yet, oldest first. */
  waiting(): string[] {
    return this.sql<string>('SELECT name FROM schedule WHERE is_waiting ORDER BY submitted_at').pluck().all();
  }

  /** Those last checked before a time, longest ago first, less any whose server has asked for a longer rest. */
  due(before: number, now: number, limit: number): string[] {
    return this.sql<string>(
      'SELECT name FROM schedule WHERE checked_at <= ? AND not_before <= ? AND NOT is_waiting ORDER BY checked_at LIMIT ?',
    )
      .pluck()
      .all(before, now, limit);
  }

  countDue(before: number): number {
    return this.count('checked_at BETWEEN 1 AND ?', before);
  }

  size(): number {
    return this.count('true');
  }
}
