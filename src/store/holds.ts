import type { Sql } from './statements.js';

/** Hosts that have asked us to wait. Each is written at once, so that not even a killed crawl forgets it. */
export class StoredHolds {
  constructor(private readonly sql: Sql) {}

  dropEnded(): this {
    this.sql('DELETE FROM holds WHERE until <= ?').run(Date.now());
    return this;
  }

  /** In milliseconds from now, here and below. */
  async left(host: string): Promise<number> {
    const until = this.sql<number>('SELECT until FROM holds WHERE host = ?').pluck().get(host) ?? 0;
    return Math.max(0, until - Date.now());
  }

  async extend(host: string, time: number): Promise<void> {
    try {
      const upsert = 'INSERT INTO holds VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)';
      this.sql(upsert).run(host, Math.ceil(Date.now() + time));
    } catch {
      // The next commit meets the same trouble and stops the crawl. From here it would spoil a target's result.
    }
  }

  all(): { host: string; time: number }[] {
    const query = 'SELECT host, until - @now AS time FROM holds WHERE until > @now';
    return this.sql<{ host: string; time: number }>(query).all({ now: Date.now() });
  }
}
