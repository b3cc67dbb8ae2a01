/** The registry: checks beside crawls, entries as published, and search in SQL. */
export const SCHEMA_2 = `
-- Each target that has details, in the order in which they were stored. A check by the registry belongs to no crawl:
-- its row in targets has minus its own id as "crawl".
CREATE TABLE history (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  target INTEGER NOT NULL UNIQUE,
  permalink TEXT UNIQUE,           -- NULL when it has no report
  is_notable INTEGER NOT NULL      -- a check that was submitted, or whose verdict differs from the one before
) STRICT;
CREATE INDEX history_by_name ON history (name);
INSERT INTO history
SELECT NULL, name, id, iif(id IN (SELECT target FROM reports), lower(hex(randomblob(12))), NULL), 0
FROM targets WHERE id IN (SELECT target FROM profiles) ORDER BY crawl, id;

-- Both hold JSON as it was published, with leaked secrets masked.
CREATE TABLE published (agent INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT;
CREATE TABLE documents (
  target INTEGER NOT NULL,
  profile TEXT NOT NULL,
  url TEXT NOT NULL,
  frame TEXT,                      -- the document less its lists of entries
  PRIMARY KEY (target, profile)
) STRICT;

-- Targets of schema 1 whose reports have yet to be read into those two.
CREATE TABLE unread (target INTEGER PRIMARY KEY) STRICT;
INSERT INTO unread SELECT DISTINCT entries FROM listings WHERE entries IS NOT NULL;

-- What the registry checks again. Times are in milliseconds since 1970.
CREATE TABLE schedule (
  name TEXT PRIMARY KEY,
  host TEXT NOT NULL,
  checked_at INTEGER NOT NULL,     -- 0 before its first check, and 1 when it is due at once
  hopeful_at INTEGER NOT NULL,     -- when it was last submitted, or seen in a state other than failed
  not_before INTEGER NOT NULL DEFAULT 0,
  submitted_at INTEGER,
  is_waiting INTEGER NOT NULL DEFAULT 0,
  or_else TEXT                     -- a URL to check next, if DNS leads to nothing
) STRICT, WITHOUT ROWID;
CREATE INDEX schedule_by_age ON schedule (checked_at);
CREATE INDEX schedule_by_host ON schedule (host);
CREATE INDEX schedule_waiting ON schedule (submitted_at) WHERE is_waiting;

CREATE TABLE opt_outs (host TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- The targets whose audit found a publisher. After an upgrade, the URLs among them are judged from their reports.
CREATE TABLE publishers (target INTEGER PRIMARY KEY) STRICT;
INSERT INTO publishers SELECT DISTINCT target FROM profiles
WHERE verdict IN ('pass', 'fail') OR (verdict = 'inconclusive' AND domain IS NOT NULL);

-- Hosts that have asked crawls to wait, by Retry-After, until a time in milliseconds since 1970.
CREATE TABLE holds (host TEXT PRIMARY KEY, until INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- All that follows is worked out from the tables above, as listings is.

-- The listings as they would stand with no registry. Crawls go by these, so that no check changes their figures.
CREATE TABLE crawled (
  name TEXT NOT NULL,
  profile TEXT NOT NULL,
  anchored INTEGER NOT NULL,
  has_entries INTEGER NOT NULL,
  PRIMARY KEY (name, profile)
) STRICT, WITHOUT ROWID;

-- The target whose agents it last offered, once it has none to offer.
ALTER TABLE listings ADD COLUMN dropped INTEGER;

-- What the registry says of a domain, and of each of its profiles.
CREATE TABLE standings (
  domain TEXT PRIMARY KEY,
  tld TEXT NOT NULL,               -- with its dot
  state TEXT NOT NULL,
  json TEXT NOT NULL
) STRICT;
CREATE TABLE profile_standings (
  domain TEXT NOT NULL,
  profile TEXT NOT NULL,
  checked_at INTEGER NOT NULL,
  target INTEGER,                  -- whose entries are in the index
  tags TEXT NOT NULL,              -- those of all its entries
  json TEXT NOT NULL,
  PRIMARY KEY (domain, profile)
) STRICT;
CREATE INDEX profile_standings_by_name ON profile_standings (profile, domain);
CREATE INDEX profile_standings_by_age ON profile_standings (profile, checked_at DESC, domain);

-- Rows are never updated in those two, only replaced. They are counted by state, by profile and, if verified, by tld.
CREATE TABLE standing_counts (key TEXT PRIMARY KEY, count INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TRIGGER standing_added AFTER INSERT ON standings BEGIN
  INSERT INTO standing_counts VALUES (new.state, 1) ON CONFLICT DO UPDATE SET count = count + 1;
  INSERT INTO standing_counts SELECT new.tld, 1 WHERE new.state = 'verified' ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER standing_removed AFTER DELETE ON standings BEGIN
  UPDATE standing_counts SET count = count - 1 WHERE key = old.state;
  UPDATE standing_counts SET count = count - 1 WHERE key = old.tld AND old.state = 'verified';
END;
CREATE TRIGGER profile_standing_added AFTER INSERT ON profile_standings BEGIN
  INSERT INTO standing_counts VALUES (new.profile, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER profile_standing_removed AFTER DELETE ON profile_standings BEGIN
  UPDATE standing_counts SET count = count - 1 WHERE key = old.profile;
END;

DROP VIEW indexed_agents;
DROP TRIGGER agent_indexed;
DROP TRIGGER agent_unindexed;
DROP TRIGGER agent_deleted;
DELETE FROM agent_text;
ALTER TABLE agents DROP COLUMN indexed;
CREATE VIEW indexed_agents AS
SELECT agents.*, 1 AS indexed, listings.name AS publisher, listings.domain, listings.state, listings.anchored
FROM listings JOIN agents ON agents.target = listings.indexed AND agents.profile = listings.profile;

-- The agents that search can find, with what it filters and ranks by. Its id is agents.id.
CREATE TABLE entries (
  id INTEGER PRIMARY KEY,
  target INTEGER NOT NULL,
  profile TEXT NOT NULL,
  domain TEXT NOT NULL,
  name TEXT NOT NULL,
  type TEXT NOT NULL,
  standing INTEGER NOT NULL,       -- 0 verified | 1 unverified | 2 pending | 3 failed | 4 dropped
  anchored INTEGER NOT NULL,
  claim TEXT,                      -- its identity, if that means the same at every domain
  place INTEGER NOT NULL,          -- by failure, tier and standing, while its proofs hold; lowest first
  lapses_at INTEGER,               -- when its tier ends, in milliseconds since 1970
  lapsed_place INTEGER,            -- its place from then on,
  unsigned_at INTEGER,             -- until this, when it has no proof left
  tags TEXT NOT NULL,
  agent INTEGER                    -- the first of the domain's entries that are one agent, if there are several
) STRICT;
CREATE INDEX entries_in_order ON entries (place, domain, name, profile);
CREATE INDEX entries_by_profile ON entries (profile, place, domain, name);
CREATE INDEX entries_by_name ON entries (domain, name);
CREATE INDEX entries_by_claim ON entries (claim) WHERE claim IS NOT NULL;
CREATE INDEX entries_by_agent ON entries (agent) WHERE agent IS NOT NULL;
CREATE INDEX entries_by_lapse ON entries (lapses_at) WHERE lapses_at IS NOT NULL;
CREATE VIRTUAL TABLE entry_tags USING fts5(
  tags, content = entries, content_rowid = id, detail = none, columnsize = 0, tokenize = "ascii tokenchars '._-'"
);
CREATE TABLE entry_counts (
  profile TEXT NOT NULL,
  type TEXT NOT NULL,
  standing INTEGER NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (profile, type, standing)
) STRICT, WITHOUT ROWID;

-- A rowid of agent_text has the place above the id, so that a search can score the best places alone.
CREATE TRIGGER entry_added AFTER INSERT ON entries BEGIN
  INSERT INTO agent_text (rowid, name, title, description, capabilities, domain)
  SELECT new.place << 40 | id, name, title, description, capabilities, new.domain FROM agents WHERE id = new.id;
  INSERT INTO entry_tags (rowid, tags) VALUES (new.id, new.tags);
  INSERT INTO entry_counts VALUES (new.profile, new.type, new.standing, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER entry_removed AFTER DELETE ON entries BEGIN
  DELETE FROM agent_text WHERE rowid = old.place << 40 | old.id;
  INSERT INTO entry_tags (entry_tags, rowid, tags) VALUES ('delete', old.id, old.tags);
  UPDATE entry_counts SET count = count - 1 WHERE (profile, type, standing) = (old.profile, old.type, old.standing);
END;
CREATE TRIGGER agent_deleted AFTER DELETE ON agents BEGIN
  DELETE FROM entries WHERE id = old.id;
  DELETE FROM published WHERE agent = old.id;
END;
`;
