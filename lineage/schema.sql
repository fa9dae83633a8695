-- The store, in format 3. Tables are singular and private. Views are plural, and the manual promises them to users.
--
-- This runs on a new store, and on an older one after its upgrades. So an upgrade only has to change the tables
-- that exist, and to drop the views that differ.

-- ===== Sources and their lineage =====

CREATE TABLE IF NOT EXISTS file (id INTEGER PRIMARY KEY, sha256 TEXT NOT NULL UNIQUE, bytes BLOB NOT NULL);

CREATE TABLE IF NOT EXISTS node (
  id INTEGER PRIMARY KEY AUTOINCREMENT,  -- the id of a merged placeholder is never given out again
  place INTEGER NOT NULL UNIQUE,         -- a topological order: above that of every parent
  problem TEXT NOT NULL,
  file INTEGER REFERENCES file,          -- NULL for a placeholder
  text_key TEXT,                         -- a digest that ignores line ends and a byte-order mark
  token_key TEXT,                        -- one that ignores comments and layout too
  folder TEXT NOT NULL DEFAULT '',       -- of a problem that its id does not find
  kernel TEXT NOT NULL DEFAULT '',
  variant TEXT NOT NULL DEFAULT '',
  knobs TEXT NOT NULL DEFAULT '{}',
  language TEXT NOT NULL DEFAULT '',
  author TEXT NOT NULL DEFAULT '',
  message TEXT NOT NULL DEFAULT '',
  run INTEGER,                           -- the last official run, or else the last run
  created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
  line_map TEXT,                         -- from its source's lines to the user's files and lines
  UNIQUE (text_key, problem));
CREATE INDEX IF NOT EXISTS node_by_problem ON node (problem, place);
CREATE INDEX IF NOT EXISTS node_by_tokens ON node (token_key);
CREATE INDEX IF NOT EXISTS node_by_folder ON node (problem, folder) WHERE file NOT NULL;

-- The files that the user wrote, from which a node's source was bundled. The first is the entry. A source
-- that was found again in another place has another copy.
CREATE TABLE IF NOT EXISTS own_file (
  node INTEGER NOT NULL REFERENCES node, copy INTEGER NOT NULL, position INTEGER NOT NULL, path TEXT NOT NULL,
  file INTEGER NOT NULL REFERENCES file,
  PRIMARY KEY (node, copy, position)) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS edge (
  child INTEGER NOT NULL REFERENCES node,
  position INTEGER NOT NULL,  -- the least is the first parent
  parent INTEGER NOT NULL REFERENCES node,
  kind TEXT NOT NULL CHECK (kind IN ('edited', 'stated', 'cited')),
  PRIMARY KEY (child, position),
  UNIQUE (parent, child)) WITHOUT ROWID;

-- The node that each kernel file last stood for, and its last run.
CREATE TABLE IF NOT EXISTS head (
  problem TEXT NOT NULL, kernel TEXT NOT NULL, node INTEGER NOT NULL REFERENCES node, run INTEGER REFERENCES run,
  PRIMARY KEY (problem, kernel)) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS tag (
  name TEXT PRIMARY KEY COLLATE NOCASE, node INTEGER NOT NULL REFERENCES node) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS tag_by_node ON tag (node);

CREATE TABLE IF NOT EXISTS note (
  id INTEGER PRIMARY KEY, node INTEGER NOT NULL REFERENCES node,
  text TEXT NOT NULL, dead_end INTEGER NOT NULL, figure TEXT NOT NULL,
  created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);
CREATE INDEX IF NOT EXISTS note_by_node ON note (node);

-- Searchable text. Descendants repeat their ancestors' comments, so each passage is indexed once.
CREATE TABLE IF NOT EXISTS passage (id INTEGER PRIMARY KEY, sha256 TEXT NOT NULL UNIQUE, text TEXT NOT NULL);
CREATE VIRTUAL TABLE IF NOT EXISTS passage_index
  USING fts5 (text, content = passage, content_rowid = id, tokenize = trigram);
CREATE TABLE IF NOT EXISTS mention (
  passage INTEGER NOT NULL REFERENCES passage, node INTEGER NOT NULL, kind TEXT NOT NULL,
  PRIMARY KEY (passage, node)) WITHOUT ROWID;

-- ===== What was measured here =====

-- Times are compared only within one setting: see model/setting.hpp. What an older format did not keep is ''.
CREATE TABLE IF NOT EXISTS setting (
  id INTEGER PRIMARY KEY, problem TEXT NOT NULL, tests TEXT NOT NULL, machine TEXT NOT NULL, profile TEXT NOT NULL,
  compiler TEXT NOT NULL, language TEXT NOT NULL, flags TEXT NOT NULL, objective TEXT NOT NULL,
  run_model TEXT NOT NULL, cpu TEXT NOT NULL, derived_limit_ns INTEGER NOT NULL,
  last_run INTEGER,  -- official
  UNIQUE (problem, tests, machine, profile, compiler, language, flags, objective, run_model, cpu, derived_limit_ns));

CREATE TABLE IF NOT EXISTS run (
  id INTEGER PRIMARY KEY, node INTEGER NOT NULL REFERENCES node, setting INTEGER NOT NULL REFERENCES setting,
  verdict TEXT NOT NULL, score REAL NOT NULL,
  time_ns INTEGER,                             -- of its slowest case
  memory_kb INTEGER, official INTEGER NOT NULL, seed INTEGER NOT NULL, code_sha256 TEXT NOT NULL,
  message TEXT NOT NULL, created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
  relies_on_linux INTEGER NOT NULL DEFAULT 0,  -- set only in runs of format 2
  cut_short INTEGER NOT NULL DEFAULT 0,        -- it stopped at a failure, and would else have been official
  least_ns INTEGER, most_ns INTEGER,           -- objective_ns had every case taken its fastest sample, or its slowest
  objective_ns INTEGER);                       -- its time by the setting's objective
CREATE INDEX IF NOT EXISTS run_by_node ON run (node);
CREATE INDEX IF NOT EXISTS run_by_code ON run (code_sha256);

CREATE TABLE IF NOT EXISTS run_case (
  run INTEGER NOT NULL REFERENCES run, position INTEGER NOT NULL, name TEXT NOT NULL, seed INTEGER NOT NULL,
  verdict TEXT NOT NULL, message TEXT NOT NULL, time_ns INTEGER, samples_ns TEXT NOT NULL, memory_kb INTEGER,
  page_faults INTEGER, max_abs_error REAL, tolerance REAL, over_tolerance INTEGER, output_sha256 TEXT NOT NULL,
  PRIMARY KEY (run, position)) WITHOUT ROWID;

-- A node counts in a setting while it has a row here: its last official run is accepted, and nothing refutes it.
CREATE TABLE IF NOT EXISTS timing (
  node INTEGER NOT NULL REFERENCES node, setting INTEGER NOT NULL REFERENCES setting,
  time_ns INTEGER NOT NULL,             -- the median of its accepted official runs, by the objective
  least_ns INTEGER, most_ns INTEGER,    -- their spread
  runs INTEGER NOT NULL,
  run INTEGER NOT NULL REFERENCES run,  -- the last of them
  PRIMARY KEY (node, setting)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS timing_by_time ON timing (setting, time_ns);

-- A saved case that the node's code has failed, and has not passed since.
CREATE TABLE IF NOT EXISTS refutation (
  node INTEGER NOT NULL REFERENCES node, test TEXT NOT NULL,
  profile TEXT NOT NULL,  -- '' for any
  PRIMARY KEY (node, test, profile)) WITHOUT ROWID;

-- What `pond try` made of a node.
CREATE TABLE IF NOT EXISTS decision (
  id INTEGER PRIMARY KEY, setting INTEGER NOT NULL REFERENCES setting, node INTEGER NOT NULL REFERENCES node,
  against INTEGER REFERENCES node, decision TEXT NOT NULL,
  note INTEGER REFERENCES note,     -- the dead end that it made
  created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
  holder INTEGER REFERENCES node);  -- the best after it, if that was at stake
CREATE INDEX IF NOT EXISTS decision_by_setting ON decision (setting);
CREATE INDEX IF NOT EXISTS decision_by_node ON decision (node);

-- Comparisons and sweeps of format 1 have a machine, and no setting.
CREATE TABLE IF NOT EXISTS comparison (
  id INTEGER PRIMARY KEY, a INTEGER NOT NULL REFERENCES node, b INTEGER NOT NULL REFERENCES node,
  machine TEXT NOT NULL, ratio REAL, low REAL, high REAL, pairs INTEGER NOT NULL, result TEXT NOT NULL,
  identical_output INTEGER NOT NULL, created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
  setting INTEGER REFERENCES setting, objective TEXT NOT NULL, as_linked INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS comparison_by_a ON comparison (a);
CREATE INDEX IF NOT EXISTS comparison_by_b ON comparison (b);

CREATE TABLE IF NOT EXISTS comparison_case (
  comparison INTEGER NOT NULL REFERENCES comparison, position INTEGER NOT NULL, name TEXT NOT NULL,
  ratio REAL, low REAL, high REAL, pairs INTEGER NOT NULL,
  PRIMARY KEY (comparison, position)) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS sweep (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL, baseline INTEGER NOT NULL REFERENCES node, machine TEXT NOT NULL,
  finished INTEGER NOT NULL DEFAULT 0, winner INTEGER REFERENCES node,
  created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, setting INTEGER REFERENCES setting, objective TEXT NOT NULL);
CREATE UNIQUE INDEX IF NOT EXISTS sweep_unfinished ON sweep (key) WHERE NOT finished;

CREATE TABLE IF NOT EXISTS sweep_variant (
  id INTEGER PRIMARY KEY, sweep INTEGER NOT NULL REFERENCES sweep, knobs TEXT NOT NULL, status TEXT NOT NULL,
  reason TEXT NOT NULL, code_sha256 TEXT NOT NULL, ratio REAL, pairs INTEGER NOT NULL,
  UNIQUE (sweep, knobs));

CREATE TABLE IF NOT EXISTS sweep_case (
  variant INTEGER NOT NULL REFERENCES sweep_variant, position INTEGER NOT NULL, name TEXT NOT NULL,
  ratio REAL, low REAL, high REAL, pairs INTEGER NOT NULL,
  PRIMARY KEY (variant, position)) WITHOUT ROWID;

-- One `pond inspect` of a node, on one case.
CREATE TABLE IF NOT EXISTS inspection (
  id INTEGER PRIMARY KEY, node INTEGER NOT NULL REFERENCES node, setting INTEGER NOT NULL REFERENCES setting,
  test TEXT NOT NULL, time_ns INTEGER NOT NULL, user_ns INTEGER NOT NULL, kernel_ns INTEGER NOT NULL,
  page_faults INTEGER NOT NULL, floor_ns INTEGER, created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);
CREATE INDEX IF NOT EXISTS inspection_by_node ON inspection (node);

CREATE TABLE IF NOT EXISTS inspection_part (
  inspection INTEGER NOT NULL REFERENCES inspection, position INTEGER NOT NULL, phase TEXT NOT NULL,
  function TEXT NOT NULL, time_ns INTEGER NOT NULL, estimated INTEGER NOT NULL,
  PRIMARY KEY (inspection, position)) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS advice (
  inspection INTEGER NOT NULL REFERENCES inspection, position INTEGER NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL,
  cost_ns INTEGER NOT NULL, saving_ns INTEGER NOT NULL, file TEXT NOT NULL, line INTEGER NOT NULL,
  PRIMARY KEY (inspection, position)) WITHOUT ROWID;

-- The least that any program needs for a case. It belongs to no node.
CREATE TABLE IF NOT EXISTS floor (
  id INTEGER PRIMARY KEY, setting INTEGER NOT NULL REFERENCES setting, test TEXT NOT NULL, time_ns INTEGER NOT NULL,
  of_slowest_case INTEGER NOT NULL, created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);

-- ===== What the online judges said =====

CREATE TABLE IF NOT EXISTS submission (
  id INTEGER PRIMARY KEY, node INTEGER NOT NULL REFERENCES node,
  judge TEXT NOT NULL,
  sid TEXT,                           -- NULL for a result that was imported without its id
  site TEXT NOT NULL DEFAULT '',      -- empty if it is not known
  listed INTEGER NOT NULL DEFAULT 0,  -- the site itself has shown it; until then, `site` is that of a citer
  file INTEGER REFERENCES file,       -- the exact bytes that were sent or fetched
  author TEXT NOT NULL DEFAULT '', language TEXT NOT NULL DEFAULT '', submitted TEXT NOT NULL DEFAULT '',
  verdict TEXT,                       -- NULL, like the figures, until the result is final
  score REAL, time_ns INTEGER, memory_kb INTEGER,
  outdated INTEGER NOT NULL DEFAULT 0,  -- judged on tests that the site has replaced since
  UNIQUE (judge, sid, site));
CREATE INDEX IF NOT EXISTS submission_by_node ON submission (node);
CREATE INDEX IF NOT EXISTS submission_by_time ON submission (time_ns) WHERE verdict = 'Accepted';

CREATE TABLE IF NOT EXISTS submission_case (
  submission INTEGER NOT NULL REFERENCES submission, position INTEGER NOT NULL, name TEXT NOT NULL,
  verdict TEXT NOT NULL, score REAL, time_ns INTEGER, memory_kb INTEGER, detail TEXT NOT NULL,
  PRIMARY KEY (submission, position)) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS citation (
  node INTEGER NOT NULL REFERENCES node, judge TEXT NOT NULL, sid TEXT NOT NULL, position INTEGER NOT NULL,
  author TEXT NOT NULL, url TEXT NOT NULL, taken TEXT NOT NULL, direct INTEGER NOT NULL,
  PRIMARY KEY (node, judge, sid)) WITHOUT ROWID;

-- A submission that may have reached the judge, and whose id is not known yet.
CREATE TABLE IF NOT EXISTS intent (
  id INTEGER PRIMARY KEY, node INTEGER NOT NULL REFERENCES node, file INTEGER NOT NULL REFERENCES file,
  judge TEXT NOT NULL, site TEXT NOT NULL, account TEXT NOT NULL, site_problem TEXT NOT NULL, language TEXT NOT NULL,
  after_sid TEXT NOT NULL,  -- the account's newest submission beforehand, or empty
  acknowledged INTEGER NOT NULL DEFAULT 0,
  created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);

-- What a site called its tests of a problem, when it was last asked.
CREATE TABLE IF NOT EXISTS site_tests (
  judge TEXT NOT NULL, site TEXT NOT NULL, problem TEXT NOT NULL, version TEXT NOT NULL,
  PRIMARY KEY (judge, site, problem)) WITHOUT ROWID;

-- ===== Views =====

CREATE VIEW IF NOT EXISTS nodes AS
  SELECT node.id, problem, variant, knobs, kernel, node.language, author, node.message, verdict,
         node.file IS NULL AS placeholder,
         EXISTS (SELECT 1 FROM note WHERE note.node = node.id AND dead_end) AS dead_end, node.created
  FROM node LEFT JOIN run ON run.id = node.run;
CREATE VIEW IF NOT EXISTS sources AS
  SELECT node.id AS node, sha256, length(bytes) AS size, CAST(bytes AS TEXT) AS text
  FROM node JOIN file ON file.id = node.file;
CREATE VIEW IF NOT EXISTS own_files AS
  SELECT node, copy, position, path, sha256, length(bytes) AS size FROM own_file JOIN file ON file.id = file;
CREATE VIEW IF NOT EXISTS edges AS SELECT child, parent, position, kind FROM edge;
CREATE VIEW IF NOT EXISTS tags AS SELECT name, node FROM tag;
CREATE VIEW IF NOT EXISTS notes AS SELECT id, node, text, dead_end, figure, created FROM note;

CREATE VIEW IF NOT EXISTS settings AS
  SELECT id, problem, nullif(tests, '') AS tests, machine, profile, compiler, language, nullif(flags, '') AS flags
  FROM setting;
CREATE VIEW IF NOT EXISTS setting_rules AS
  SELECT id AS setting, objective, nullif(run_model, '') AS run_model, nullif(cpu, '') AS cpu,
         nullif(derived_limit_ns, 0) AS derived_limit_ns
  FROM setting;
CREATE VIEW IF NOT EXISTS runs AS
  SELECT run.id, node, problem, verdict, score, time_ns, memory_kb, official, machine, profile, compiler,
         language, seed, code_sha256, message, created
  FROM run JOIN setting ON setting.id = setting;
CREATE VIEW IF NOT EXISTS run_settings AS SELECT id AS run, setting, relies_on_linux, cut_short FROM run;
CREATE VIEW IF NOT EXISTS run_cases AS
  SELECT run, name, seed, verdict, message, time_ns, samples_ns, memory_kb, page_faults, max_abs_error,
         tolerance, over_tolerance, output_sha256
  FROM run_case;
CREATE VIEW IF NOT EXISTS rankings AS
  SELECT timing.setting, timing.node, timing.time_ns, timing.least_ns, timing.most_ns, memory_kb, runs
  FROM timing JOIN run ON run.id = timing.run;
CREATE VIEW IF NOT EXISTS timings AS
  WITH
    judged AS (
      SELECT run.id, node, problem, machine, profile, time_ns, verdict = 'Accepted' AND time_ns NOT NULL AS ranks,
             max(run.id) OVER (PARTITION BY node, machine, profile) AS last
      FROM run JOIN setting ON setting.id = setting WHERE official OR cut_short),
    accepted AS (
      SELECT *, row_number() OVER (PARTITION BY last ORDER BY time_ns) AS place,
             count(*) OVER (PARTITION BY last) AS runs
      FROM judged WHERE ranks)
  SELECT node, problem, machine, profile,
         CAST(avg(time_ns) FILTER (WHERE place IN ((runs + 1) / 2, runs / 2 + 1)) AS INTEGER) AS time_ns,
         (SELECT memory_kb FROM run WHERE run.id = last) AS memory_kb, runs
  FROM accepted GROUP BY last HAVING max(id) = last;
CREATE VIEW IF NOT EXISTS refutations AS SELECT node, test, nullif(profile, '') AS profile FROM refutation;
CREATE VIEW IF NOT EXISTS decisions AS SELECT id, setting, node, against, decision, created FROM decision;

CREATE VIEW IF NOT EXISTS comparisons AS
  SELECT id, a, b, machine, ratio, low, high, pairs, result, identical_output, created FROM comparison;
CREATE VIEW IF NOT EXISTS comparison_settings AS SELECT id AS comparison, setting, objective, as_linked FROM comparison;
CREATE VIEW IF NOT EXISTS comparison_cases AS SELECT comparison, name, ratio, low, high, pairs FROM comparison_case;
CREATE VIEW IF NOT EXISTS sweeps AS SELECT id, baseline, machine, finished, winner, created FROM sweep;
CREATE VIEW IF NOT EXISTS sweep_settings AS SELECT id AS sweep, setting, objective FROM sweep;
CREATE VIEW IF NOT EXISTS sweep_variants AS
  SELECT sweep, knobs, status, reason, code_sha256, ratio, pairs FROM sweep_variant;
CREATE VIEW IF NOT EXISTS sweep_cases AS
  SELECT sweep, knobs, name, sweep_case.ratio, sweep_case.low, sweep_case.high, sweep_case.pairs
  FROM sweep_case JOIN sweep_variant ON id = variant;

CREATE VIEW IF NOT EXISTS inspections AS
  SELECT id, node, setting, test, time_ns, user_ns, kernel_ns, page_faults, floor_ns, created FROM inspection;
CREATE VIEW IF NOT EXISTS inspection_parts AS
  SELECT inspection, phase, nullif(function, '') AS function, time_ns, estimated FROM inspection_part;
CREATE VIEW IF NOT EXISTS inspection_advice AS
  SELECT inspection, position, kind, text, cost_ns, saving_ns, nullif(file, '') AS file, nullif(line, 0) AS line
  FROM advice;
CREATE VIEW IF NOT EXISTS floors AS SELECT id, setting, test, time_ns, of_slowest_case, created FROM floor;

CREATE VIEW IF NOT EXISTS submissions AS
  SELECT submission.id, judge || ':' || sid AS ref, node, problem, iif(listed, site, '') AS site,
         submission.author, submission.language, submitted, verdict, score, time_ns, memory_kb
  FROM submission JOIN node ON node.id = node;
CREATE VIEW IF NOT EXISTS submission_cases AS
  SELECT submission, name, verdict, score, time_ns, memory_kb, detail FROM submission_case;
CREATE VIEW IF NOT EXISTS citations AS
  SELECT node, judge || ':' || sid AS ref, author, url, taken, direct FROM citation
  ORDER BY node, judge, length(sid), sid;
