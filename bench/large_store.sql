-- Grows a store that holds one imported node to @nodes nodes. Every tenth node is on one chain, and the rest
-- branch off it. Each has a source of 1 KB, a run, a message, a comment of its own and a shared one; every
-- fiftieth is submitted. The last node is the tip of the chain.
BEGIN;
CREATE TEMP TABLE n AS SELECT value AS i FROM generate_series(2, @nodes);
INSERT INTO file SELECT i, hex(randomblob(32)), CAST(hex(randomblob(512)) AS BLOB) FROM n;
INSERT INTO node (id, place, problem, file, text_key, token_key, kernel, knobs, author, message, run)
  SELECT i, i, 'mmmf4k', i, hex(randomblob(32)), hex(randomblob(32)), 'kernel.cpp',
         json_object('unroll', CAST(i % 16 AS TEXT)), 'me', 'try tile shape ' || i, i
  FROM n;
INSERT INTO edge SELECT i, 0, max(1, (i - 1) / 10 * 10), 'edited' FROM n;
INSERT INTO setting VALUES (1, 'mmmf4k', '', 'here', 'duck', 'g++', 'C++17', '', 'max', '', '', 0, @nodes);
INSERT INTO run (id, node, setting, verdict, score, time_ns, memory_kb, official, seed, code_sha256, message)
  SELECT i, i, 1, iif(i % 97, 'Accepted', 'Wrong Answer'), 100, 500000000 - i * 1000 + i * 7919 % 1000000, 8, 1,
         1, hex(randomblob(32)), ''
  FROM n;
INSERT INTO timing SELECT node, 1, time_ns, time_ns - 9000, time_ns + 9000, 1, id FROM run WHERE verdict = 'Accepted';
UPDATE run SET objective_ns = time_ns;
INSERT INTO submission (node, judge, sid, file, author, verdict, time_ns)
  SELECT i, 'duck', i, i, 'me', 'Accepted', 600000000 - i * 1000 FROM n WHERE i % 50 = 0;

INSERT INTO passage VALUES (1, 'shared', 'Pack both panels, and prefetch the next one.');
INSERT INTO passage SELECT 2 * i, hex(randomblob(32)), 'try tile shape ' || i FROM n;
INSERT INTO passage
  SELECT 2 * i + 1, hex(randomblob(32)), '把循环展开 ' || i || ' 次, so that the loads overlap the multiplications' FROM n;
INSERT INTO mention SELECT 1, i, 'comment' FROM n;
INSERT INTO mention SELECT id, id / 2, iif(id % 2, 'comment', 'message') FROM passage WHERE id > 1;
INSERT INTO passage_index (passage_index) VALUES ('rebuild');
COMMIT;
