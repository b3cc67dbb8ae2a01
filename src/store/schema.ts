import { SCHEMA_2 } from './schema-2.js';

/** "ASAY", which marks a SQLite file as ours. */
export const APPLICATION_ID = 0x41534159;

/**
 * Step n takes a database from `user_version` n to n + 1. A step that was released is never edited. After adding one,
 * write its sample with `npm run build && node scripts/write-released-crawl.mjs`.
 */
export const MIGRATIONS: readonly string[] = [
  `
CREATE TABLE crawls (
  id INTEGER PRIMARY KEY,
  method TEXT NOT NULL,            -- full | dns-only
  settings TEXT NOT NULL,          -- JSON: all that decides results
  tool_version TEXT NOT NULL,
  suite_version TEXT NOT NULL,
  suite_digest TEXT NOT NULL,
  started_at TEXT NOT NULL,
  finished_at TEXT,
  list_digest TEXT,                -- of the list that was last read to its end
  repeated_lines INTEGER NOT NULL DEFAULT 0,
  unusable_lines INTEGER NOT NULL DEFAULT 0,
  -- Running totals, so that resuming never has to count rows.
  targets INTEGER NOT NULL DEFAULT 0,
  pass INTEGER NOT NULL DEFAULT 0,
  fail INTEGER NOT NULL DEFAULT 0,
  inconclusive INTEGER NOT NULL DEFAULT 0,
  absent INTEGER NOT NULL DEFAULT 0,
  excluded INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE checks (
  crawl INTEGER NOT NULL,
  id TEXT NOT NULL,
  profile TEXT NOT NULL,
  level TEXT NOT NULL,
  title TEXT NOT NULL,
  fix TEXT NOT NULL,
  PRIMARY KEY (crawl, id)
) STRICT, WITHOUT ROWID;

-- One row for each domain or URL of each crawl. For most, this is all that is stored.
CREATE TABLE targets (
  id INTEGER PRIMARY KEY,
  crawl INTEGER NOT NULL,
  name TEXT NOT NULL,
  source TEXT NOT NULL,            -- list | peer | subdomain | earlier
  depth INTEGER,                   -- links from the list; NULL when the source is "earlier"
  verdict TEXT,                    -- NULL until it is visited
  reason TEXT,
  checked_at INTEGER,              -- seconds since 1970
  attempts INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX targets_by_name ON targets (crawl, name);

-- The frontier of the latest crawl.
CREATE TABLE queue (target INTEGER PRIMARY KEY) STRICT;
CREATE TABLE deferred (lane TEXT NOT NULL, target INTEGER NOT NULL, PRIMARY KEY (lane, target)) STRICT, WITHOUT ROWID;
CREATE TABLE retries (target INTEGER PRIMARY KEY, not_before INTEGER NOT NULL) STRICT;

-- In the tables below, "target" is targets.id.
CREATE TABLE reports (
  target INTEGER PRIMARY KEY,
  contains_secrets INTEGER NOT NULL,
  json_gzip BLOB NOT NULL
) STRICT;

-- Each profile that is present, or that an earlier crawl found at this target.
CREATE TABLE profiles (
  target INTEGER NOT NULL,
  profile TEXT NOT NULL,
  verdict TEXT NOT NULL,
  state TEXT NOT NULL,             -- verified | unverified | failed | pending
  domain TEXT,
  anchored INTEGER NOT NULL,
  dnssec TEXT,                     -- secure | insecure | bogus | undecided
  omitted_links INTEGER NOT NULL,
  PRIMARY KEY (target, profile)
) STRICT, WITHOUT ROWID;

-- Each check, at any level, whose outcome is fail, inconclusive or error, with its first finding.
CREATE TABLE problems (
  target INTEGER NOT NULL,
  check_id TEXT NOT NULL,
  profile TEXT NOT NULL,
  level TEXT NOT NULL,
  outcome TEXT NOT NULL,
  reason TEXT NOT NULL,
  message TEXT NOT NULL,
  findings INTEGER NOT NULL,
  PRIMARY KEY (target, check_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE links (
  target INTEGER NOT NULL,
  position INTEGER NOT NULL,
  profile TEXT NOT NULL,
  kind TEXT NOT NULL,              -- peer | subdomain
  name TEXT NOT NULL,              -- the targets.name that it leads to
  declared TEXT NOT NULL,
  cap TEXT,                        -- why it was not followed: depth | max-peers | max-hosts
  PRIMARY KEY (target, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE expiries (
  target INTEGER NOT NULL,
  profile TEXT NOT NULL,
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  at TEXT NOT NULL
) STRICT;
CREATE INDEX expiries_by_target ON expiries (target);

CREATE TABLE agents (
  id INTEGER PRIMARY KEY,
  target INTEGER NOT NULL,
  profile TEXT NOT NULL,
  name TEXT NOT NULL,
  identity TEXT NOT NULL,
  type TEXT NOT NULL,
  title TEXT,
  description TEXT,
  endpoint TEXT,
  capabilities TEXT NOT NULL,      -- JSON array
  protocols TEXT NOT NULL,         -- JSON array
  status TEXT,
  claimed_tier TEXT NOT NULL,
  proven_tier TEXT NOT NULL,
  entry_digest TEXT,
  key TEXT,
  proven_until TEXT,
  indexed INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX agents_by_target ON agents (target, profile);

-- The index: where each publisher stands now, over all crawls.
CREATE TABLE listings (
  name TEXT NOT NULL,
  profile TEXT NOT NULL,
  state TEXT NOT NULL,
  domain TEXT NOT NULL,
  anchored INTEGER NOT NULL,
  entries INTEGER,                 -- the target whose agents stand for it; NULL when it has none to offer
  indexed INTEGER,                 -- the same, or NULL while a DNS-anchored listing overrides it
  PRIMARY KEY (name, profile)
) STRICT, WITHOUT ROWID;
CREATE INDEX listings_by_domain ON listings (domain, profile, anchored);

-- Holds exactly the agents with indexed = 1. Its rowid is agents.id.
CREATE VIRTUAL TABLE agent_text USING fts5(
  name, title, description, capabilities, domain, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER agent_indexed AFTER UPDATE OF indexed ON agents WHEN new.indexed AND NOT old.indexed BEGIN
  INSERT INTO agent_text (rowid, name, title, description, capabilities, domain)
  VALUES (new.id, new.name, new.title, new.description, new.capabilities,
          (SELECT domain FROM profiles WHERE target = new.target AND profile = new.profile));
END;
CREATE TRIGGER agent_unindexed AFTER UPDATE OF indexed ON agents WHEN old.indexed AND NOT new.indexed BEGIN
  DELETE FROM agent_text WHERE rowid = old.id;
END;
CREATE TRIGGER agent_deleted AFTER DELETE ON agents WHEN old.indexed BEGIN
  DELETE FROM agent_text WHERE rowid = old.id;
END;

CREATE VIEW indexed_agents AS
SELECT agents.*, listings.name AS publisher, listings.domain, listings.state, listings.anchored
FROM listings JOIN agents ON agents.target = listings.indexed AND agents.profile = listings.profile;
`,
  SCHEMA_2,
];
