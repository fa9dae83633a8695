-- Takes the tables of a store from format 2 to format 3. schema.sql then makes the new tables, and the views that
-- this drops.

DROP VIEW IF EXISTS timings;
DROP TABLE IF EXISTS pooled_timing;

-- A setting gains the objective, the run model, the CPU and a derived limit. Format 2 ranked by the slowest case,
-- and the rest follows from the profile where that is one of pond's own.
ALTER TABLE setting RENAME TO old_setting;
CREATE TABLE setting (
  id INTEGER PRIMARY KEY, problem TEXT NOT NULL, tests TEXT NOT NULL, machine TEXT NOT NULL, profile TEXT NOT NULL,
  compiler TEXT NOT NULL, language TEXT NOT NULL, flags TEXT NOT NULL, objective TEXT NOT NULL,
  run_model TEXT NOT NULL, cpu TEXT NOT NULL, derived_limit_ns INTEGER NOT NULL, last_run INTEGER,
  UNIQUE (problem, tests, machine, profile, compiler, language, flags, objective, run_model, cpu, derived_limit_ns));
INSERT INTO setting
  SELECT id, problem, tests, machine, profile, compiler, language, flags, 'max',
         CASE profile WHEN 'duck' THEN 'judgeduck' WHEN 'local' THEN 'process' WHEN 'yosupo' THEN 'process' ELSE '' END,
         CASE profile
           WHEN 'duck' THEN '+avx+avx2+fma+f16c+bmi1+bmi2+adx+aes+pclmulqdq+clflushopt'
           WHEN 'yosupo' THEN 'znver3+avx+avx2+fma+f16c+bmi1+bmi2+adx+aes+pclmulqdq+clflushopt' ||
                              '+vaes+vpclmulqdq+sha_ni+sse4a+clwb+clzero+rdpid+rdpru+mwaitx+pku'
           ELSE '' END,
         0, last_run
  FROM old_setting;
DROP TABLE old_setting;

-- A run that passed only because Linux answered its calls was made in another run model than the judge's.
INSERT INTO setting
  SELECT NULL, problem, tests, machine, profile, compiler, language, flags, objective, 'preloaded', cpu, 0,
         max(iif(official, run.id, NULL))
  FROM setting JOIN run ON run.setting = setting.id WHERE relies_on_linux GROUP BY setting.id;
UPDATE run SET setting = (
  SELECT lenient.id FROM setting AS strict
  JOIN setting AS lenient USING (problem, tests, machine, profile, compiler, language, flags)
  WHERE strict.id = run.setting AND lenient.run_model = 'preloaded')
  WHERE relies_on_linux;
UPDATE timing SET setting = (SELECT setting FROM run WHERE run.id = timing.run);

ALTER TABLE run ADD COLUMN objective_ns INTEGER;
UPDATE run SET objective_ns = time_ns;

-- A win over a source that had never won did not show its winner to be the best, unless it was the first.
ALTER TABLE decision ADD COLUMN holder INTEGER REFERENCES node;
WITH win AS (SELECT * FROM decision WHERE decision IN ('first', 'better'))
UPDATE decision SET holder = CASE
  WHEN NOT EXISTS (SELECT 1 FROM win WHERE win.setting = decision.setting AND win.id < decision.id)
    THEN iif(decision IN ('first', 'better'), node, iif(decision = 'failed', NULL, against))
  WHEN decision = 'first' OR (decision = 'better' AND against IN (
    SELECT node FROM win WHERE win.setting = decision.setting AND win.id < decision.id))
    THEN node END;

-- '@best' is no longer a name that a tag can take.
UPDATE OR IGNORE tag SET name = 'my-best' WHERE name = 'best';
UPDATE tag SET name = 'my-best-' || node WHERE name = 'best';
