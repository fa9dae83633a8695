-- Takes the tables of a store from format 1 to format 2. schema.sql then makes the views that this drops.

DROP VIEW runs;
DROP VIEW timings;

ALTER TABLE node ADD COLUMN line_map TEXT;
CREATE INDEX node_by_folder ON node (problem, folder) WHERE file NOT NULL;

DROP TABLE timing;

-- A setting gains the tests, the compiler, the language and the flags.
ALTER TABLE setting RENAME TO old_setting;
CREATE TABLE setting (
  id INTEGER PRIMARY KEY, problem TEXT NOT NULL,
  tests TEXT NOT NULL,
  machine TEXT NOT NULL, profile TEXT NOT NULL, compiler TEXT NOT NULL, language TEXT NOT NULL,
  flags TEXT NOT NULL DEFAULT '',
  last_run INTEGER,
  UNIQUE (problem, tests, machine, profile, compiler, language, flags));
INSERT INTO setting (problem, tests, machine, profile, compiler, language, last_run)
  SELECT problem, '', machine, profile, compiler, language, max(iif(official, run.id, NULL))
  FROM run JOIN old_setting ON old_setting.id = setting
  GROUP BY setting, compiler, language ORDER BY min(run.id);
UPDATE run SET setting = (
  SELECT setting.id FROM old_setting JOIN setting USING (problem, machine, profile)
  WHERE old_setting.id = run.setting AND tests = ''
    AND setting.compiler = run.compiler AND setting.language = run.language);
DROP TABLE old_setting;
ALTER TABLE run DROP COLUMN compiler;
ALTER TABLE run DROP COLUMN language;

ALTER TABLE run ADD COLUMN relies_on_linux INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN cut_short INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN least_ns INTEGER;
ALTER TABLE run ADD COLUMN most_ns INTEGER;
UPDATE run SET (least_ns, most_ns) = (
  SELECT max((SELECT min(value) FROM json_each(samples_ns))), max((SELECT max(value) FROM json_each(samples_ns)))
  FROM run_case WHERE run_case.run = run.id);

CREATE TABLE timing (
  node INTEGER NOT NULL REFERENCES node, setting INTEGER NOT NULL REFERENCES setting,
  time_ns INTEGER NOT NULL,
  least_ns INTEGER, most_ns INTEGER,
  runs INTEGER NOT NULL,
  run INTEGER NOT NULL REFERENCES run,
  PRIMARY KEY (node, setting)) WITHOUT ROWID;
WITH
  accepted AS (
    SELECT *, row_number() OVER (PARTITION BY node, setting ORDER BY time_ns) AS place,
           count(*) OVER (PARTITION BY node, setting) AS runs
    FROM run WHERE official AND verdict = 'Accepted' AND time_ns NOT NULL),
  pooled AS (
    SELECT node, setting, CAST(avg(time_ns) FILTER (WHERE place IN ((runs + 1) / 2, runs / 2 + 1)) AS INTEGER),
           min(least_ns), max(most_ns), runs, max(id) AS last
    FROM accepted GROUP BY node, setting)
INSERT INTO timing SELECT * FROM pooled
  WHERE last = (SELECT max(id) FROM run WHERE node = pooled.node AND setting = pooled.setting AND official);
CREATE INDEX timing_by_time ON timing (setting, time_ns);

ALTER TABLE head ADD COLUMN run INTEGER REFERENCES run;
UPDATE head SET run = (SELECT max(id) FROM run WHERE run.node = head.node);

CREATE TABLE decision (
  id INTEGER PRIMARY KEY, setting INTEGER NOT NULL REFERENCES setting, node INTEGER NOT NULL REFERENCES node,
  against INTEGER REFERENCES node, decision TEXT NOT NULL,
  note INTEGER REFERENCES note,
  created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);
CREATE INDEX decision_by_setting ON decision (setting);
CREATE INDEX decision_by_node ON decision (node);

-- Comparisons and sweeps of format 1 have no setting, and took the geometric mean of the files as linked.
ALTER TABLE comparison ADD COLUMN setting INTEGER REFERENCES setting;
ALTER TABLE comparison ADD COLUMN objective TEXT NOT NULL DEFAULT 'geomean';
ALTER TABLE comparison ADD COLUMN as_linked INTEGER NOT NULL DEFAULT 1;
CREATE TABLE comparison_case (
  comparison INTEGER NOT NULL REFERENCES comparison, position INTEGER NOT NULL, name TEXT NOT NULL,
  ratio REAL, low REAL, high REAL, pairs INTEGER NOT NULL,
  PRIMARY KEY (comparison, position)) WITHOUT ROWID;

ALTER TABLE sweep ADD COLUMN setting INTEGER REFERENCES setting;
ALTER TABLE sweep ADD COLUMN objective TEXT NOT NULL DEFAULT 'geomean';
CREATE TABLE sweep_case (
  variant INTEGER NOT NULL REFERENCES sweep_variant, position INTEGER NOT NULL, name TEXT NOT NULL,
  ratio REAL, low REAL, high REAL, pairs INTEGER NOT NULL,
  PRIMARY KEY (variant, position)) WITHOUT ROWID;

-- Format 1 knew one judge, and a submission by its number alone.
CREATE TEMP TABLE submission_1 AS SELECT * FROM submission;
CREATE TEMP TABLE citation_1 AS SELECT * FROM citation;
CREATE TEMP TABLE intent_1 AS SELECT * FROM intent;
DROP VIEW submissions;
DROP VIEW citations;
DROP TABLE submission;
DROP TABLE citation;
DROP TABLE intent;

CREATE TABLE submission (
  id INTEGER PRIMARY KEY, node INTEGER NOT NULL REFERENCES node,
  judge TEXT NOT NULL,
  sid TEXT,
  site TEXT NOT NULL DEFAULT '',
  listed INTEGER NOT NULL DEFAULT 0,
  file INTEGER REFERENCES file,
  author TEXT NOT NULL DEFAULT '', language TEXT NOT NULL DEFAULT '', submitted TEXT NOT NULL DEFAULT '',
  verdict TEXT,
  score REAL, time_ns INTEGER, memory_kb INTEGER,
  outdated INTEGER NOT NULL DEFAULT 0,
  UNIQUE (judge, sid, site));
CREATE INDEX submission_by_node ON submission (node);
CREATE INDEX submission_by_time ON submission (time_ns) WHERE verdict = 'Accepted';

CREATE TABLE citation (
  node INTEGER NOT NULL REFERENCES node, judge TEXT NOT NULL, sid TEXT NOT NULL, position INTEGER NOT NULL,
  author TEXT NOT NULL, url TEXT NOT NULL, taken TEXT NOT NULL, direct INTEGER NOT NULL,
  PRIMARY KEY (node, judge, sid)) WITHOUT ROWID;

CREATE TABLE intent (
  id INTEGER PRIMARY KEY, node INTEGER NOT NULL REFERENCES node, file INTEGER NOT NULL REFERENCES file,
  judge TEXT NOT NULL, site TEXT NOT NULL, account TEXT NOT NULL, site_problem TEXT NOT NULL, language TEXT NOT NULL,
  after_sid TEXT NOT NULL,
  acknowledged INTEGER NOT NULL DEFAULT 0,
  created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);

CREATE TABLE site_tests (
  judge TEXT NOT NULL, site TEXT NOT NULL, problem TEXT NOT NULL, version TEXT NOT NULL,
  PRIMARY KEY (judge, site, problem)) WITHOUT ROWID;

INSERT INTO submission
  SELECT id, node, 'duck', sid, site, site != '', file, author, language, submitted, verdict, score, time_ns,
         memory_kb, 0
  FROM submission_1;
INSERT INTO citation SELECT node, 'duck', sid, position, author, url, taken, direct FROM citation_1;
INSERT INTO intent
  SELECT id, node, file, 'duck', site, account, site_problem, language, iif(after_sid > 0, after_sid, ''),
         acknowledged, created
  FROM intent_1;
DROP TABLE submission_1;
DROP TABLE citation_1;
DROP TABLE intent_1;
