BEGIN TRANSACTION;
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('9aed807a-9de8-43f3-8488-3456caa2bce4','1',1798682272000,1798682272000,'onrecord');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE onrecord_notes (
	forge VARCHAR NOT NULL, 
	repository BIGINT NOT NULL, 
	name VARCHAR NOT NULL, 
	value JSON NOT NULL, 
	PRIMARY KEY (forge, repository, name)
);
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',0,'chore/prune',1.7986822725152258873e+09);
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',0,'owner/1007','{}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'guard/state','{"phase": "closed", "since": "2026-12-31T01:57:52.449963Z", "closed_at": "2026-12-31T01:57:52.449963Z"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',0,'chore/poll',1.79868227244993448251e+09);
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',0,'redelivered','"2026-12-31T01:57:52.714350+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',0,'chore/sweep',1.79868227244518876072e+09);
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'repository','{"name": "acme/closed", "installation": 1008, "since": "2026-12-31T01:57:53+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'repository','{"name": "acme/reverted", "installation": 1008, "since": "2026-12-31T01:57:54+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'guard/state','{"phase": "closed", "since": "2026-12-31T01:58:03.396288Z", "closed_at": "2026-12-31T01:58:03.396288Z", "flip": {"id": "1254ef3a3765", "noticed_at": "2026-12-31T01:58:03.283007Z", "closed_at": "2026-12-31T01:57:54.086688Z", "by": "olga", "must_revert": 1, "outcome": "reverted", "ended_at": "2026-12-31T01:58:03.396288Z", "reason": "The last audit was `blocked`.", "is_reported": true}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'repository','{"name": "acme/unreported", "installation": 1008, "since": "2026-12-31T01:57:54+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'guard/state','{"phase": "closed", "since": "2026-12-31T01:58:08.675008Z", "closed_at": "2026-12-31T01:58:08.675008Z", "flip": {"id": "dc5ad76fe71e", "noticed_at": "2026-12-31T01:58:08.659538Z", "closed_at": "2026-12-31T01:57:54.116844Z", "by": "olga", "must_revert": 1, "outcome": "reverted", "ended_at": "2026-12-31T01:58:08.675008Z", "reason": "The last audit was `blocked`."}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'repository','{"name": "acme/flipping", "installation": 1008, "since": "2026-12-31T01:57:54+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'guard/state','{"phase": "flipping", "since": "2026-12-31T01:58:08.814395Z", "closed_at": "2026-12-31T01:57:54.118953Z", "flip": {"id": "ead2e3d8e53c", "noticed_at": "2026-12-31T01:58:08.814395Z", "closed_at": "2026-12-31T01:57:54.118953Z", "by": "olga", "must_revert": 1, "reason": "The last audit was `blocked`."}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'repository','{"name": "acme/waived", "installation": 1008, "since": "2026-12-31T01:57:54+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'guard/state','{"phase": "closed", "since": "2026-12-31T01:57:54.120675Z", "closed_at": "2026-12-31T01:57:54.120675Z"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'repository','{"name": "acme/accepted", "installation": 1008, "since": "2026-12-31T01:57:54+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'guard/state','{"phase": "closed", "since": "2026-12-31T01:57:54.132585Z", "closed_at": "2026-12-31T01:57:54.132585Z"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'judged_tip','"a003578654d3a23fdb5b264caceb6b09ee5bfb2f"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'judged_tip','"a003578654d3a23fdb5b264caceb6b09ee5bfb2f"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'repository','{"name": "acme/commented", "installation": 1008, "since": "2026-12-31T01:57:54+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'commands_swept','"2026-12-31T01:58:03.881780+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'commands_swept','"2026-12-31T01:57:58.150861+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'judged_tip','"a003578654d3a23fdb5b264caceb6b09ee5bfb2f"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/state','{"phase": "closed", "since": "2026-12-31T01:57:54.136489Z", "closed_at": "2026-12-31T01:57:54.136489Z"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'commands_swept','"2026-12-31T01:58:08.832638+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'repository','{"name": "acme/pending", "installation": 1008, "since": "2026-12-31T01:57:54+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/state','{"phase": "closed", "since": "2026-12-31T01:57:54.137468Z", "closed_at": "2026-12-31T01:57:54.137468Z"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'judged_tip','"0c583cb6e95655aca79b473757e8790e0bd7b7f3"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'commands_swept','"2026-12-31T01:57:55.668808+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'judged_tip','"0c583cb6e95655aca79b473757e8790e0bd7b7f3"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'judged_tip','"0c583cb6e95655aca79b473757e8790e0bd7b7f3"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'judged_tip','"0c583cb6e95655aca79b473757e8790e0bd7b7f3"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'judged_tip','"0c583cb6e95655aca79b473757e8790e0bd7b7f3"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'repository','{"name": "acme/settled", "installation": 1008, "since": "2026-12-31T01:57:56+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'guard/state','{"phase": "settled", "since": "2026-12-31T01:58:04.416136Z", "closed_at": "2026-12-31T01:57:56.345016Z", "flip": {"id": "88fbb58b163b", "noticed_at": "2026-12-31T01:58:03.346708Z", "closed_at": "2026-12-31T01:57:56.345016Z", "by": "olga", "outcome": "clear", "ended_at": "2026-12-31T01:58:04.416136Z", "ended_as": "public", "reason": "The audit is clear.", "is_silent": true, "is_reported": true}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'commands_swept','"2026-12-31T01:57:56.323699+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'handoff/4','"incomplete 65103ef7886812236d2d9a633988270b"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'guard/verdict','{"verdict": "blocked", "fingerprint": "11d0dd7499f4248f623dc7fba529be13", "basis": "2592e800f90ed3b5b4d0130a185af9d3", "was_whole": true, "tip": "a003578654d3a23fdb5b264caceb6b09ee5bfb2f", "offered": "11d0dd7499f4248f623dc7fba529be13", "offered_in": 1, "shown_status": ""}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "a003578654d3a23fdb5b264caceb6b09ee5bfb2f", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'judged_tip','"27f9105066b8e561b6b6af6f4e7884ddc197f0b4"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'guard/cursor','{"grammar": 2, "code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["a003578654d3a23fdb5b264caceb6b09ee5bfb2f"], "uses_contract": true}, "dropped_at": "2026-12-31T01:58:05.963267Z", "texts_at": "2026-12-31T01:58:06.047137Z", "all_texts_at": "2026-12-31T01:58:06.047137Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'guard/released','["6861c157562ec3b281c8a28df2f4969a"]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'repository','{"name": "acme/exposed", "installation": 1008, "since": "2026-12-31T01:57:56+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'guard/state','{"phase": "exposed", "since": "2026-12-31T01:58:03.351782Z", "closed_at": "2026-12-31T01:57:56.677331Z", "flip": {"id": "a2a34cd02dda", "noticed_at": "2026-12-31T01:58:03.351782Z", "closed_at": "2026-12-31T01:57:56.677331Z", "by": "olga", "outcome": "alert", "ended_at": "2026-12-31T01:58:03.351782Z", "ended_as": "public", "reason": "The last audit was `blocked`.", "is_reported": true}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'commands_swept','"2026-12-31T01:57:56.698383+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'guard/verdict','{"verdict": "blocked", "fingerprint": "11d0dd7499f4248f623dc7fba529be13", "basis": "2592e800f90ed3b5b4d0130a185af9d3", "was_whole": true, "tip": "a003578654d3a23fdb5b264caceb6b09ee5bfb2f"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "a003578654d3a23fdb5b264caceb6b09ee5bfb2f", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'guard/verdict','{"verdict": "clear", "fingerprint": "44863b03e9909b7100e05b02526909a3", "basis": "39e2d9e59b6f8bc698ed1eaab74c43ee", "was_whole": true, "tip": "0c583cb6e95655aca79b473757e8790e0bd7b7f3", "offered": "11d0dd7499f4248f623dc7fba529be13", "offered_in": 2, "shown_status": "clear"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'handoff/3','"incomplete 38568fb34f2bc3d8c68a5e35be040324"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'handoff/1','"incomplete 8a4ce7da066c53f7c9fcc9139ca04699"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'guard/cursor','{"grammar": 2, "code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["a003578654d3a23fdb5b264caceb6b09ee5bfb2f"], "uses_contract": true}, "dropped_at": "2026-12-31T01:57:56.175292Z", "texts_at": "2026-12-31T01:57:56.297930Z", "all_texts_at": "2026-12-31T01:57:56.297930Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "0c583cb6e95655aca79b473757e8790e0bd7b7f3", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'guard/cursor','{"grammar": 2, "code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["0c583cb6e95655aca79b473757e8790e0bd7b7f3"], "uses_contract": true}, "dropped_at": "2026-12-31T01:58:06.728888Z", "texts_at": "2026-12-31T01:58:06.795426Z", "all_texts_at": "2026-12-31T01:58:03.977716Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'commands_swept','"2026-12-31T01:58:04.793710+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'judged_tip','"3daa273b26539b58d5c88649a266cdc26824ca8a"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'commands_swept','"2026-12-31T01:57:57.613957+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'handoff/2','"incomplete a911c197a4ff7ea97913bff65947c39f"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'pull/6','{"stamp": "2ecc0c018924644d575106fe4a198bfb", "base": "0d6e4079e36703ebd37c00722f5891d2", "collisions": {}, "code": "9d1a48e273195377"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'digest/2026-09','"empty False  False a5a953f9589e87c4866cb316c9071158"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'digest/2026-10','"empty False  False a5a953f9589e87c4866cb316c9071158"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'digest/2026-11','"empty False  False a5a953f9589e87c4866cb316c9071158"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'pull/2','{"stamp": "2ecc0c018924644d575106fe4a198bfb", "base": "0d6e4079e36703ebd37c00722f5891d2", "collisions": {}, "code": "9d1a48e273195377"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'guard/verdict','{"verdict": "blocked", "fingerprint": "11d0dd7499f4248f623dc7fba529be13", "basis": "edc3cfe6e72a6755d29626093d932151", "was_whole": true, "tip": "0c583cb6e95655aca79b473757e8790e0bd7b7f3"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'commands_swept','"2026-12-31T01:57:58.913843+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'handoff/1','"incomplete 2612a8aaf1ac820f17e7400e0d8aad8d"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "0c583cb6e95655aca79b473757e8790e0bd7b7f3", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'guard/cursor','{"grammar": 2, "code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["0c583cb6e95655aca79b473757e8790e0bd7b7f3"], "uses_contract": true}, "dropped_at": "2026-12-31T01:57:58.374422Z", "texts_at": "2026-12-31T01:57:58.556530Z", "all_texts_at": "2026-12-31T01:57:58.556530Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'guard/verdict','{"verdict": "blocked", "fingerprint": "11d0dd7499f4248f623dc7fba529be13", "basis": "2592e800f90ed3b5b4d0130a185af9d3", "was_whole": true, "tip": "a003578654d3a23fdb5b264caceb6b09ee5bfb2f"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "a003578654d3a23fdb5b264caceb6b09ee5bfb2f", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'guard/cursor','{"grammar": 2, "code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["a003578654d3a23fdb5b264caceb6b09ee5bfb2f"], "uses_contract": true}, "dropped_at": "2026-12-31T01:57:58.368228Z", "texts_at": "2026-12-31T01:57:58.549790Z", "all_texts_at": "2026-12-31T01:57:58.549790Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'commands/1','[5000000004]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'guard/verdict','{"verdict": "blocked", "mode": "alert", "was_whole": true, "tip": "3daa273b26539b58d5c88649a266cdc26824ca8a", "offered": "11d0dd7499f4248f623dc7fba529be13", "offered_in": 1, "shown_status": ""}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'handoff/5','"incomplete 5e199d67c400c6299c20e01d5e062aba"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'commands_swept','"2026-12-31T01:58:00.740853+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "3daa273b26539b58d5c88649a266cdc26824ca8a", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'guard/cursor','{"grammar": 2, "code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["3daa273b26539b58d5c88649a266cdc26824ca8a"], "uses_contract": true}, "dropped_at": "2026-12-31T01:58:00.834817Z", "texts_at": "2026-12-31T01:58:00.893924Z", "all_texts_at": "2026-12-31T01:58:00.893924Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'digest/2026-09','"empty False 8fc812e1fc79ef0f09fc2f5afc036dfc8715e0d7 True 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/verdict','{"verdict": "blocked", "fingerprint": "e22c1bb42add5e73720e104ee6aa2148", "basis": "c03ec3eb92a5e18d1a56a524c92dac43", "was_whole": true, "tip": "0c583cb6e95655aca79b473757e8790e0bd7b7f3"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/git','{"code": {"by_digest": {"c062796e43c9389582f4ef80f43e7ce2": {"kind": "record", "id": "D-1", "digest": "c062796e43c9389582f4ef80f43e7ce2", "places": [{"kind": "file", "ref": "refs/heads/change-1", "commit": "6995226c6ac936bad32dad52247b71d40c0cdd6b", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "14:d57ee459dd1e639e"]}, "6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "0c583cb6e95655aca79b473757e8790e0bd7b7f3", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/texts','{"entries": {"issue/5": {"kind": "issue", "number": 5, "updated_at": "2026-12-31T01:58:00Z", "finds": [{"kind": "handoff", "id": "#5", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 5, "url": "{{forge_url}}/acme/pending/issues/5"}], "trace": ["10:4b39542bc4ae06af", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}, "issue/4": {"kind": "issue", "number": 4, "updated_at": "2026-12-31T01:57:56Z", "finds": [{"kind": "handoff", "id": "#4", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 4, "url": "{{forge_url}}/acme/pending/issues/4"}], "trace": ["10:aacb5e0862a721bb", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}, "issue/3": {"kind": "issue", "number": 3, "updated_at": "2026-12-31T01:57:57Z", "finds": [{"kind": "handoff", "id": "#3", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 3, "url": "{{forge_url}}/acme/pending/issues/3"}], "trace": ["10:a1a585dc32b8ccf3", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}, "issue/2": {"kind": "issue", "number": 2, "updated_at": "2026-12-31T01:57:58Z", "finds": [{"kind": "handoff", "id": "#2", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 2, "url": "{{forge_url}}/acme/pending/issues/2"}], "trace": ["10:33a60f86e8433df6", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}, "issue/1": {"kind": "issue", "number": 1, "updated_at": "2026-12-31T01:57:59Z", "finds": [{"kind": "handoff", "id": "#1", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 1, "url": "{{forge_url}}/acme/pending/issues/1"}], "trace": ["10:976f47158286dc52", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/cursor','{"grammar": 2, "code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["0c583cb6e95655aca79b473757e8790e0bd7b7f3", "6995226c6ac936bad32dad52247b71d40c0cdd6b"], "uses_contract": true}, "dropped_at": "2026-12-31T01:58:00.661639Z", "texts_at": "2026-12-31T01:58:00.800708Z", "all_texts_at": "2026-12-31T01:58:00.800708Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'digest/2026-10','"empty False 8fc812e1fc79ef0f09fc2f5afc036dfc8715e0d7 True 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'digest/2026-11','"empty False 8fc812e1fc79ef0f09fc2f5afc036dfc8715e0d7 True 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'guard/verdict','{"was_whole": true, "tip": "27f9105066b8e561b6b6af6f4e7884ddc197f0b4"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'guard/cursor','{"grammar": 2, "code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["27f9105066b8e561b6b6af6f4e7884ddc197f0b4"], "uses_contract": true}, "dropped_at": "2026-12-31T01:58:02.099094Z", "texts_at": "2026-12-31T01:58:02.211117Z", "all_texts_at": "2026-12-31T01:58:01.308288Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/verdict','{"verdict": "blocked", "fingerprint": "e22c1bb42add5e73720e104ee6aa2148", "basis": "c03ec3eb92a5e18d1a56a524c92dac43", "was_whole": true, "tip": "0c583cb6e95655aca79b473757e8790e0bd7b7f3"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/git','{"code": {"by_digest": {"c062796e43c9389582f4ef80f43e7ce2": {"kind": "record", "id": "D-1", "digest": "c062796e43c9389582f4ef80f43e7ce2", "places": [{"kind": "file", "ref": "refs/heads/change-1", "commit": "6995226c6ac936bad32dad52247b71d40c0cdd6b", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "14:d57ee459dd1e639e"]}, "6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "0c583cb6e95655aca79b473757e8790e0bd7b7f3", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/texts','{"entries": {"issue/1": {"kind": "issue", "number": 1, "updated_at": "2026-12-31T01:57:57Z", "finds": [{"kind": "handoff", "id": "#1", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 1, "url": "{{forge_url}}/acme/commented/issues/1"}], "trace": ["17:29106b058edc3807", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/cursor','{"grammar": 2, "code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["0c583cb6e95655aca79b473757e8790e0bd7b7f3", "6995226c6ac936bad32dad52247b71d40c0cdd6b"], "uses_contract": true}, "dropped_at": "2026-12-31T01:58:01.617921Z", "texts_at": "2026-12-31T01:58:01.777269Z", "all_texts_at": "2026-12-31T01:58:01.777269Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'guard/verdict','{"verdict": "blocked", "fingerprint": "11d0dd7499f4248f623dc7fba529be13", "basis": "6433a388e8e4330fcf815468b536cf79", "was_whole": true, "tip": "0c583cb6e95655aca79b473757e8790e0bd7b7f3"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "0c583cb6e95655aca79b473757e8790e0bd7b7f3", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'guard/cursor','{"grammar": 2, "code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["0321e7f7b974589e9fbcc3ff658b5647de7133f8", "0c583cb6e95655aca79b473757e8790e0bd7b7f3"], "uses_contract": true}, "dropped_at": "2026-12-31T01:58:01.729647Z", "texts_at": "2026-12-31T01:58:01.875342Z", "all_texts_at": "2026-12-31T01:58:01.875342Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'commands/1','[5000000021]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'accepted/1','["f711888cf273abde6d00158968655e7e"]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'pull/1','{"stamp": "0156478788c129aa7c314ebc8e45f1a3", "base": "0d6e4079e36703ebd37c00722f5891d2", "collisions": {}, "code": "8e705e4faefa9e98"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'commands/2','[5000000022]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'digest/2024-03','"posted"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'failed/bea9ef1ae44777c5419696c6334985b212a45500','{"before": "0c583cb6e95655aca79b473757e8790e0bd7b7f3", "ruled_by": "0c583cb6e95655aca79b473757e8790e0bd7b7f3"}');
CREATE TABLE onrecord_schema (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "onrecord_schema" VALUES(1);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('E4960C966A44E09642C8DB5295C36FC8','flips',NULL,16,NULL,NULL,1,1,0.5,1798682272000,1798682272377,'onrecord',1,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('8B346D82DC5D5F4400ED39BB990ABCEE','events',NULL,8,NULL,NULL,1,1,0.5,1798682272000,1798682272392,'onrecord',1,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('CC55FB563051786651D04B2E2A9D3BF9','audits',NULL,3,NULL,NULL,1,1,0.5,1798682272000,1798682272413,'onrecord',1,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('3772D07241B3B5F165FB882381E48321','sweeps',NULL,3,NULL,NULL,1,1,0.5,1798682272000,1798682272423,'onrecord',1,NULL,NULL,NULL);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('6b02b556-1407-4be5-8d7b-4fb5bcc695e1','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1009,"installation":1008}},"delivery":"4ee44af5-27e8-426d-9076-246423c294e7"}]}',1798682272000);
INSERT INTO "workflow_input" VALUES('7d051113-e755-4338-9dca-e96012adf032','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1009,"installation":1008},"activity":"a859afc2ba3d696ef858657c5de500ad"}}]}',1798682272000);
INSERT INTO "workflow_input" VALUES('d2749a02-4b17-4228-9730-0b04e7111213','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1009,"installation":1008},"commit":"a003578654d3a23fdb5b264caceb6b09ee5bfb2f","branch":"main"},"delivery":"14c96293-1a89-418d-9ea3-c9ca56d8db67"}]}',1798682272000);
INSERT INTO "workflow_input" VALUES('55fe94bf-dbdc-448e-9f90-a23b456f0598','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1009,"installation":1008},"focus":"code"},"delivery":"14c96293-1a89-418d-9ea3-c9ca56d8db67"}]}',1798682272000);
INSERT INTO "workflow_input" VALUES('fe48be2b-28d4-49ee-823f-e6bb30cd6630','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1011,"installation":1008}},"delivery":"5c5c613a-d198-43fb-8752-e0557547945e"}]}',1798682272000);
INSERT INTO "workflow_input" VALUES('e36b97cb-4e47-4c05-ad39-3a1a4bfc57cb','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1011,"installation":1008},"commit":"a003578654d3a23fdb5b264caceb6b09ee5bfb2f","branch":"main"},"delivery":"f55b49a5-93ae-4346-b89c-0d89789a9432"}]}',1798682272000);
INSERT INTO "workflow_input" VALUES('d3a363a1-26a9-4576-995f-5e62a12c701e','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1011,"installation":1008},"focus":"code"},"delivery":"f55b49a5-93ae-4346-b89c-0d89789a9432"}]}',1798682272000);
INSERT INTO "workflow_input" VALUES('ede8045c-3bc1-4e32-a13d-ede851763772','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1013,"installation":1008}},"delivery":"fc98b31b-5e25-4339-90af-6cf90b7deb32"}]}',1798682272000);
INSERT INTO "workflow_input" VALUES('6eb3d1ad-a3fd-4520-aa42-80be70f34229','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1013,"installation":1008},"commit":"a003578654d3a23fdb5b264caceb6b09ee5bfb2f","branch":"main"},"delivery":"18b2a145-a8c0-4e81-8ca1-ab32529c4431"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('0420ea02-e65d-44f2-bfd9-d91637234dd9','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1013,"installation":1008},"focus":"code"},"delivery":"18b2a145-a8c0-4e81-8ca1-ab32529c4431"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('36280c02-ecef-4643-a9b4-0ce88edaae7c','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1015,"installation":1008}},"delivery":"38b5b922-226d-4649-9818-23be1aef919b"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('4df2d668-3c38-49a0-a811-d0476479bb1b','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1015,"installation":1008},"commit":"0c583cb6e95655aca79b473757e8790e0bd7b7f3","branch":"main"},"delivery":"04a2b3ad-7ad6-44da-ad77-e65832f7975d"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('3d81c8ab-5a4f-4638-a9b9-1b8a9b84433a','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1015,"installation":1008},"focus":"code"},"delivery":"04a2b3ad-7ad6-44da-ad77-e65832f7975d"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('5da9ddaf-4a61-4463-b33f-57222174d2ea','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1017,"installation":1008}},"delivery":"87fa2dc9-3247-43de-bb9f-080fd9a46478"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('fcb30b94-fc8f-4530-8d8a-0e48f9ceb8a5','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1017,"installation":1008},"commit":"0c583cb6e95655aca79b473757e8790e0bd7b7f3","branch":"main"},"delivery":"1dfc3b8f-f18d-42b0-9335-c8b6088e2543"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('7b153f6c-fbfe-4cfc-a168-1169a7939264','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1017,"installation":1008},"focus":"code"},"delivery":"1dfc3b8f-f18d-42b0-9335-c8b6088e2543"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('a04eb255-7123-4659-94c2-774b5fb0d492','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1019,"installation":1008}},"delivery":"8da034c6-0371-459c-95d7-76aa889d3d00"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('d892a038-8f55-4d11-82b6-d61b525f40cd','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1019,"installation":1008},"commit":"0c583cb6e95655aca79b473757e8790e0bd7b7f3","branch":"main"},"delivery":"ebdc9391-c037-44e7-9c10-3fd8460d55c9"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('70af7b51-6bd3-498d-9c73-1c06b7ce38ca','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1019,"installation":1008},"focus":"code"},"delivery":"ebdc9391-c037-44e7-9c10-3fd8460d55c9"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('90ddd478-42e2-4b0d-94c0-9d0bd93cde8a','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1021,"installation":1008}},"delivery":"0c4db85d-82ac-491e-bb87-da0dd3594390"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('62e35f3a-193a-471d-93fa-a69585699245','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1021,"installation":1008},"commit":"0c583cb6e95655aca79b473757e8790e0bd7b7f3","branch":"main"},"delivery":"2a9c61e6-8b13-4e89-9aea-9d3f70a12a5b"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('f6c92cf7-15b9-416b-b483-1641b8e9e60d','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1021,"installation":1008},"focus":"code"},"delivery":"2a9c61e6-8b13-4e89-9aea-9d3f70a12a5b"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('069b83f6-75c7-4afa-a791-fb2a7a8135f5','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1023,"installation":1008}},"delivery":"3a565976-d4e4-4e00-b666-cf5aa729dd92"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('86b96fde-abfe-4c21-85c2-afa8090cbfd2','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1023,"installation":1008},"commit":"0c583cb6e95655aca79b473757e8790e0bd7b7f3","branch":"main"},"delivery":"ef0c380d-c0e2-4f99-9919-416664a95d05"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('25927259-61ee-4710-9ec0-4ddbe44101ed','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1023,"installation":1008},"focus":"code"},"delivery":"ef0c380d-c0e2-4f99-9919-416664a95d05"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('b595f10c-8ba5-4ebe-bcaf-5e08900e12fd','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1025,"installation":1008}},"delivery":"a0c8fb19-bd1e-42b4-86b7-2f1901036ccf"}]}',1798682273000);
INSERT INTO "workflow_input" VALUES('32951127-b809-4ec0-8988-cb576428b5db','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1025,"installation":1008},"commit":"27f9105066b8e561b6b6af6f4e7884ddc197f0b4","branch":"main"},"delivery":"0746d71a-6826-4f6b-8daf-167e538566c3"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('0c316bfe-b76b-49df-896b-d280e8293204','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1025,"installation":1008},"focus":"code"},"delivery":"0746d71a-6826-4f6b-8daf-167e538566c3"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('17b8427a-8179-4429-a8dd-d0d3bcd5f4f8','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1027,"installation":1008}},"delivery":"9565995f-a66f-4e8f-9f0e-262cd840e88d"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('4d12327d-d76c-4ce0-bf6e-1173fbcc5a83','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1027,"installation":1008},"commit":"3daa273b26539b58d5c88649a266cdc26824ca8a","branch":"main"},"delivery":"0a36c79c-85bf-42ea-ab17-6357d6b9cd7c"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('30b302bc-bfdc-488c-be30-989c5afdd5b4','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1027,"installation":1008},"focus":"code"},"delivery":"0a36c79c-85bf-42ea-ab17-6357d6b9cd7c"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('75ae76ab-fcf1-4839-a3e5-2ce7e382f5d0','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1021,"installation":1008},"number":1},"delivery":"436cb88a-3953-47c0-a30d-95f8a164354e"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('145f2714-ee7e-4b1c-a6a3-53f9781454f5','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1021,"installation":1008},"focus":"issue"},"delivery":"436cb88a-3953-47c0-a30d-95f8a164354e"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('cd30b3ab-97da-493d-a6d6-2a9fd3f9b639','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1021,"installation":1008},"commit":"6995226c6ac936bad32dad52247b71d40c0cdd6b","branch":"change-1"},"delivery":"f679944b-e76b-4e6a-b786-131a39c80512"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('3c49a694-c591-42be-8992-be7c90ebd595','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1021,"installation":1008},"number":2},"delivery":"abd21837-cd9a-420d-9ade-8cadee295343"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('8ca5b58e-adf3-4b91-8306-ac1a882acc37','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1021,"installation":1008},"focus":"pull"},"delivery":"abd21837-cd9a-420d-9ade-8cadee295343"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('4ad21a41-94ac-41f7-adc8-8f18ca289d71','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1009,"installation":1008}},"delivery":"4ee44af5-27e8-426d-9076-246423c294e7"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('0e0079d4-80fe-4f4e-917b-77b1bd4da61f','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1009,"installation":1008}},"delivery":"4ee44af5-27e8-426d-9076-246423c294e7"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('b1372c16-6d5f-442b-b8cc-1b263d643e75','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1011,"installation":1008}},"delivery":"5c5c613a-d198-43fb-8752-e0557547945e"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('c4c9748d-6b57-4eba-bb5b-682278469432','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1011,"installation":1008}},"delivery":"5c5c613a-d198-43fb-8752-e0557547945e"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('24abbb53-4972-4208-9bdc-22a09fa33b4c','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1019,"installation":1008},"commit":"0321e7f7b974589e9fbcc3ff658b5647de7133f8","branch":"change-1"},"delivery":"8e82f189-3ac2-40ee-a5c3-811c4456b74e"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('95397202-d5c3-4f91-92fa-9521c1613f59','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1013,"installation":1008}},"delivery":"fc98b31b-5e25-4339-90af-6cf90b7deb32"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('5b3a7377-6ec8-4872-a71d-d3e54d5da798','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1019,"installation":1008},"number":1},"delivery":"51a60d40-8669-4609-a690-b54e88f68ccb"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('762bfca3-382b-4aa0-89f6-e4c25893b18e','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1019,"installation":1008},"focus":"pull"},"delivery":"51a60d40-8669-4609-a690-b54e88f68ccb"}]}',1798682274000);
INSERT INTO "workflow_input" VALUES('eb7e2eb3-4a34-4fa9-899e-c6cc73af719d','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1013,"installation":1008}},"delivery":"fc98b31b-5e25-4339-90af-6cf90b7deb32"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('59a0618c-6696-4cd4-bda0-23c8ab84c7f1','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1023,"installation":1008},"number":6,"is_indirect":true},"delivery":"ef0c380d-c0e2-4f99-9919-416664a95d05"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('453c45b8-d527-4c08-b262-e046f80ada9f','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1021,"installation":1008},"number":2,"is_indirect":true},"delivery":"2a9c61e6-8b13-4e89-9aea-9d3f70a12a5b"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('a9bb0045-d243-4793-ba9f-cbab1814fb3f','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1017,"installation":1008},"number":1},"delivery":"720a2020-fc82-4aa4-bc46-2ee46920edad"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('21d544ad-fc0b-47a9-ac28-bab8a2632bc1','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1017,"installation":1008},"focus":"issue"},"delivery":"720a2020-fc82-4aa4-bc46-2ee46920edad"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('1f06a6f7-7bc4-461d-bbef-1b0526683932','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1017,"installation":1008},"number":1},"delivery":"dea5b87a-1181-4a2b-ab6c-9b0c0ce1e6cd"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('eda2216e-30d4-4c9d-9402-a348570203e2','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1017,"installation":1008},"focus":"comment"},"delivery":"dea5b87a-1181-4a2b-ab6c-9b0c0ce1e6cd"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('c9ca7a54-dbc4-48aa-b40c-192d7d69884c','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"dashboard","repository":{"id":1017,"installation":1008},"number":1},"delivery":"dea5b87a-1181-4a2b-ab6c-9b0c0ce1e6cd"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('1bd4773d-434b-48d0-b369-d4f456f959b4','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":1},"delivery":"537f6f99-8e85-4e0a-bcd5-4f808bb04421"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('fbb70d78-aa80-4226-937d-655e43c9f821','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1023,"installation":1008},"focus":"issue"},"delivery":"537f6f99-8e85-4e0a-bcd5-4f808bb04421"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('ba9279db-db63-4613-a330-b2ebf74a76e5','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":2},"delivery":"a66788c6-c00b-4b90-8f07-580e5a7c6d15"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('4a24b5db-a919-47ac-bbb6-a4024d97baa2','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":3},"delivery":"36ba5504-f717-40a8-b4f7-6b796aa41f96"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('0e47c1f8-35c4-4887-a768-35942faa8d5e','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":4},"delivery":"43dbef4f-e76b-4635-b80f-e38efafce971"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('1d5d4748-1615-4fa7-8a75-f75a3c496c10','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":5},"delivery":"375a82fb-bdd7-4067-9355-545404e0be88"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('0c5349a0-a676-4418-afa7-011dc1191945','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1023,"installation":1008},"commit":"6995226c6ac936bad32dad52247b71d40c0cdd6b","branch":"change-1"},"delivery":"28554e7e-a128-41a5-af93-81a7c3027604"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('afc9bdc4-e222-4ca2-aba4-110833df7cec','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1023,"installation":1008},"number":6},"delivery":"4907f7bf-2997-4229-af62-be0a8baf9031"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('159d4a04-8c02-4e03-83dc-3f6410556fcd','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1023,"installation":1008},"focus":"pull"},"delivery":"4907f7bf-2997-4229-af62-be0a8baf9031"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('584a9ec5-13ea-4c99-a84f-54d2ffa4b21a','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1015,"installation":1008}},"delivery":"38b5b922-226d-4649-9818-23be1aef919b"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('08cfbe0a-1b64-4bf4-b132-2ed390c69f68','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1015,"installation":1008}},"delivery":"38b5b922-226d-4649-9818-23be1aef919b"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('8107bb00-7204-447a-98c0-677f610d96a4','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":1,"is_indirect":true},"delivery":"ef0c380d-c0e2-4f99-9919-416664a95d05"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('6b7e6ae7-db92-4ddc-84fa-457d5156c0d8','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1021,"installation":1008},"number":1,"is_indirect":true},"delivery":"2a9c61e6-8b13-4e89-9aea-9d3f70a12a5b"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('d6662acc-71c1-44b3-9ea2-0e331c1283d9','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":2,"is_indirect":true},"delivery":"3a565976-d4e4-4e00-b666-cf5aa729dd92"}]}',1798682275000);
INSERT INTO "workflow_input" VALUES('9ea1e690-58ac-4a4c-b16a-d9a9097bd5d3','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":3,"is_indirect":true},"delivery":"3a565976-d4e4-4e00-b666-cf5aa729dd92"}]}',1798682276000);
INSERT INTO "workflow_input" VALUES('9acc4870-8d31-4bb4-b62b-38b0d45cefc0','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":4,"is_indirect":true},"delivery":"3a565976-d4e4-4e00-b666-cf5aa729dd92"}]}',1798682276000);
INSERT INTO "workflow_input" VALUES('0fc5c44d-9dde-4a37-a39e-acd2b64cbb9c','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":5,"is_indirect":true},"delivery":"3a565976-d4e4-4e00-b666-cf5aa729dd92"}]}',1798682276000);
INSERT INTO "workflow_input" VALUES('88f3d8cf-25d3-4ae2-a877-5163b180d1a9','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1023,"installation":1008}},"delivery":"3a565976-d4e4-4e00-b666-cf5aa729dd92"}]}',1798682276000);
INSERT INTO "workflow_input" VALUES('c3729905-1df3-4168-8cae-48b0b90c2600','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1023,"installation":1008}},"delivery":"3a565976-d4e4-4e00-b666-cf5aa729dd92"}]}',1798682276000);
INSERT INTO "workflow_input" VALUES('d96e5b8d-60a2-4f1b-a0b2-c3809f298fa5','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1025,"installation":1008}},"delivery":"a0c8fb19-bd1e-42b4-86b7-2f1901036ccf"}]}',1798682276000);
INSERT INTO "workflow_input" VALUES('6e88acb0-4b1d-4f76-8473-9717f303f719','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1025,"installation":1008}},"delivery":"a0c8fb19-bd1e-42b4-86b7-2f1901036ccf"}]}',1798682276000);
INSERT INTO "workflow_input" VALUES('239fbcf5-e52c-4a7b-9404-e58740104ca1','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1021,"installation":1008},"number":2},"delivery":"7276cb25-b925-4b0a-be97-ecfa578411aa"}]}',1798682277000);
INSERT INTO "workflow_input" VALUES('5f02a28f-9d27-4011-8dae-804e8146e0b0','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1021,"installation":1008},"focus":"comment"},"delivery":"7276cb25-b925-4b0a-be97-ecfa578411aa"}]}',1798682277000);
INSERT INTO "workflow_input" VALUES('6c2558e9-3557-4af9-98d1-9f870bb17946','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1019,"installation":1008},"number":1},"delivery":"80d0c24b-8841-40ef-9f30-e2df0e41aaac"}]}',1798682277000);
INSERT INTO "workflow_input" VALUES('b7206061-bc2f-4fba-b882-c8dec1d0b831','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1019,"installation":1008},"focus":"comment"},"delivery":"80d0c24b-8841-40ef-9f30-e2df0e41aaac"}]}',1798682277000);
INSERT INTO "workflow_input" VALUES('749df313-15f8-446e-8437-116b53757f25','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1017,"installation":1008}},"delivery":"87fa2dc9-3247-43de-bb9f-080fd9a46478"}]}',1798682277000);
INSERT INTO "workflow_input" VALUES('659140b1-2f8e-4f54-a6bc-8bbe5802f438','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1017,"installation":1008}},"delivery":"87fa2dc9-3247-43de-bb9f-080fd9a46478"}]}',1798682277000);
INSERT INTO "workflow_input" VALUES('3fbf4e0f-d0c3-4583-90c6-fc086519a4f8','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1023,"installation":1008},"number":6},"delivery":"47cdd84d-cec3-4a2b-a777-444b6eba0deb"}]}',1798682277000);
INSERT INTO "workflow_input" VALUES('b90ca1ad-7651-48da-b2fd-32e4c4695df3','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1023,"installation":1008},"focus":"comment"},"delivery":"47cdd84d-cec3-4a2b-a777-444b6eba0deb"}]}',1798682277000);
INSERT INTO "workflow_input" VALUES('8bb08860-544b-4c93-ae3f-5d7158c0b59d','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1019,"installation":1008}},"delivery":"8da034c6-0371-459c-95d7-76aa889d3d00"}]}',1798682277000);
INSERT INTO "workflow_input" VALUES('4ff00239-9481-485c-b7b3-92c3b61cebc6','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1019,"installation":1008}},"delivery":"8da034c6-0371-459c-95d7-76aa889d3d00"}]}',1798682277000);
INSERT INTO "workflow_input" VALUES('5b82d27f-eefb-470b-b47b-0d0251278c20','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1027,"installation":1008}},"delivery":"9565995f-a66f-4e8f-9f0e-262cd840e88d"}]}',1798682279000);
INSERT INTO "workflow_input" VALUES('ce5d52e7-3aba-4e34-a47a-b24c8220631b','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1027,"installation":1008}},"delivery":"9565995f-a66f-4e8f-9f0e-262cd840e88d"}]}',1798682279000);
INSERT INTO "workflow_input" VALUES('357631ec-99f2-4e44-9c62-63ff9d960500','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1017,"installation":1008},"number":2},"delivery":"56810d1a-f0ab-4977-b09e-c44cae2cbb67"}]}',1798682280000);
INSERT INTO "workflow_input" VALUES('a3facf16-2174-4126-af8d-9edf6adc0e54','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1017,"installation":1008},"focus":"issue"},"delivery":"56810d1a-f0ab-4977-b09e-c44cae2cbb67"}]}',1798682280000);
INSERT INTO "workflow_input" VALUES('03d09a37-6d86-4fd9-b1ce-e8dffd5984f9','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1021,"installation":1008}},"delivery":"0c4db85d-82ac-491e-bb87-da0dd3594390"}]}',1798682281000);
INSERT INTO "workflow_input" VALUES('420f06eb-9b6d-46d0-a4dc-2fb248856b52','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1021,"installation":1008}},"delivery":"0c4db85d-82ac-491e-bb87-da0dd3594390"}]}',1798682281000);
INSERT INTO "workflow_input" VALUES('cd8268a6-a0f9-4e28-995f-b75533646c24','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1019,"installation":1008},"number":1},"delivery":"8ed9f24c-cb89-472e-b228-ba20e3399475"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('ae5fb5e6-61ee-4379-93ac-27ff0bfb77be','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1019,"installation":1008},"focus":"comment"},"delivery":"8ed9f24c-cb89-472e-b228-ba20e3399475"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('3d269a82-8093-46b0-87a3-d54b046a2b55','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"dashboard","repository":{"id":1019,"installation":1008},"number":1},"delivery":"8ed9f24c-cb89-472e-b228-ba20e3399475"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('e4a2153f-e04d-446a-8328-2bc5d3b23a48','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1017,"installation":1008},"number":2},"delivery":"94be1d96-e52d-4c2a-98d6-2d372113c303"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('31f6d6ee-a688-44cc-a13b-a7afc23f1a2f','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1017,"installation":1008},"focus":"comment"},"delivery":"94be1d96-e52d-4c2a-98d6-2d372113c303"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('8f739cec-c9af-4145-b1d5-8d9cb5a76e8f','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"dashboard","repository":{"id":1017,"installation":1008},"number":2},"delivery":"94be1d96-e52d-4c2a-98d6-2d372113c303"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('ae157a0b-cec8-411f-930f-7eac43a3282f','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1011,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"f3c6c234-1b0e-4a20-a9d4-25ea08716855"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('58fffd44-a455-4560-8072-b6e643bb6f60','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1025,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"6ddfbe8e-dea8-4b1b-a645-726be8ec63f9"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('9a6639d2-603b-4b7e-8310-b0b0b86f3aa8','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1027,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"d2192115-2a37-4331-ae21-bf700af05e0e"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('90052606-57b2-4c9e-b49f-2d17b78615a8','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1011,"installation":1008}},"delivery":"9018ea02-61ef-413a-9639-7475c02daaa8"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('ff3e66e1-06fb-4f9b-8ff6-fffda648cdcb','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1019,"installation":1008},"number":1,"again":true},"delivery":"8ed9f24c-cb89-472e-b228-ba20e3399475"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('a79adac0-0477-4b97-b08a-7044cdcd298b','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1011,"installation":1008}},"delivery":"9018ea02-61ef-413a-9639-7475c02daaa8"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('7a6d8acf-a59d-49d7-a12a-49c4c87c35c9','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1027,"installation":1008},"number":1},"delivery":"118c2dce-fc14-49b8-8cf0-2e6f9389f4fd"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('8c42f067-4042-431c-aa32-0cfdf7754b2a','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1027,"installation":1008},"focus":"issue"},"delivery":"118c2dce-fc14-49b8-8cf0-2e6f9389f4fd"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('81bdb620-6d0e-4475-989b-0632c34099df','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1011,"installation":1008}},"delivery":"f3c6c234-1b0e-4a20-a9d4-25ea08716855"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('595e2258-6399-482a-9c74-356baecdd097','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1027,"installation":1008}},"delivery":"d2192115-2a37-4331-ae21-bf700af05e0e"}]}',1798682283000);
INSERT INTO "workflow_input" VALUES('0ce81fa8-3628-4996-8913-9bf94d307634','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1011,"installation":1008},"number":1},"delivery":"b337592d-3f20-4c7f-866c-b9381a8edec3"}]}',1798682284000);
INSERT INTO "workflow_input" VALUES('b38445f6-eda0-428f-8e51-b2bd7d8bf01f','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1011,"installation":1008},"focus":"issue"},"delivery":"b337592d-3f20-4c7f-866c-b9381a8edec3"}]}',1798682284000);
INSERT INTO "workflow_input" VALUES('72d8b7d9-5b07-4ac3-abda-884bcee890a2','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1025,"installation":1008}},"delivery":"6ddfbe8e-dea8-4b1b-a645-726be8ec63f9"}]}',1798682284000);
INSERT INTO "workflow_input" VALUES('b989491d-daa4-4a3f-80c5-bfcb2f121fcd','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1017,"installation":1008}},"delivery":"94be1d96-e52d-4c2a-98d6-2d372113c303"}]}',1798682284000);
INSERT INTO "workflow_input" VALUES('7d1c9d06-935c-4372-a590-65a1d412b896','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1017,"installation":1008}},"delivery":"94be1d96-e52d-4c2a-98d6-2d372113c303"}]}',1798682284000);
INSERT INTO "workflow_input" VALUES('de3d6cab-1f1a-4279-8c1b-f8237e3a6737','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1027,"installation":1008}},"delivery":"d2192115-2a37-4331-ae21-bf700af05e0e"}]}',1798682285000);
INSERT INTO "workflow_input" VALUES('0053042c-6c5c-4fe4-a1c7-42ba26d1f1e5','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1027,"installation":1008}},"delivery":"118c2dce-fc14-49b8-8cf0-2e6f9389f4fd"}]}',1798682286000);
INSERT INTO "workflow_input" VALUES('c9a93596-2611-426e-be5b-d92487cce7bd','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1021,"installation":1008},"number":3},"delivery":"fdc41c4a-8144-489c-a044-b6260670b83c"}]}',1798682286000);
INSERT INTO "workflow_input" VALUES('743ec730-00fe-4fea-8225-21e7c3d42070','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1021,"installation":1008},"focus":"issue"},"delivery":"fdc41c4a-8144-489c-a044-b6260670b83c"}]}',1798682286000);
INSERT INTO "workflow_input" VALUES('4e74de5a-7f81-4435-8275-3522ff07247e','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1013,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"559f5573-16ca-4c57-9eda-aac8e8fae006"}]}',1798682288000);
INSERT INTO "workflow_input" VALUES('61f5085c-9068-4453-aa22-18a414bd99c9','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1013,"installation":1008}},"delivery":"2cf2fb30-acf7-4b39-8255-09e75c1f666e"}]}',1798682288000);
INSERT INTO "workflow_input" VALUES('f890ad41-aba3-4312-8705-73f2f73757d7','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1015,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"152cdab4-5e73-43e8-a183-cf8b61705939"}]}',1798682288000);
INSERT INTO "workflow_input" VALUES('da45d0df-a7a8-433e-b178-e96ea4bf9986','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1013,"installation":1008}},"delivery":"2cf2fb30-acf7-4b39-8255-09e75c1f666e"}]}',1798682288000);
INSERT INTO "workflow_input" VALUES('1d83d0b0-b3d1-4e7a-9c2e-ad6ea0112d7b','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1013,"installation":1008}},"delivery":"2cf2fb30-acf7-4b39-8255-09e75c1f666e"}]}',1798682288000);
INSERT INTO "workflow_input" VALUES('fccd246e-d12f-41e5-93ad-f7a199db27a0','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":1},"delivery":"a6179e4a-5dd6-4330-a88e-2c5eb38fbcce"}]}',1798682288000);
INSERT INTO "workflow_input" VALUES('26b57209-51e8-4ad8-98df-5a312dd714cf','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1023,"installation":1008},"focus":"issue"},"delivery":"a6179e4a-5dd6-4330-a88e-2c5eb38fbcce"}]}',1798682288000);
INSERT INTO "workflow_input" VALUES('ed5edbc0-9434-4dcf-acfe-916e549c4023','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"dashboard","repository":{"id":1023,"installation":1008},"number":1},"delivery":"ce9c84b0-a58f-41cb-933b-bdd82d7ed9a8"}]}',1798682288000);
INSERT INTO "workflow_input" VALUES('90f32c13-7399-4ec5-b03a-eab428e5cf54','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":5},"delivery":"3d334f89-7da5-493e-8185-cbfc3ea10a19"}]}',1798682289000);
INSERT INTO "workflow_input" VALUES('eeef0651-48f6-41ec-8332-7862970b0376','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"dashboard","repository":{"id":1023,"installation":1008},"number":5},"delivery":"f5f759a4-3353-43da-a47b-eb25bc9f0a37"}]}',1798682289000);
INSERT INTO "workflow_input" VALUES('5a07d709-42f3-48f3-bd89-45b402ce8dad','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1023,"installation":1008},"commit":"bea9ef1ae44777c5419696c6334985b212a45500","branch":"gh-readonly-queue/main/pr-6-0c583cb6e95655aca79b473757e8790e0bd7b7f3"},"delivery":"ab8fe819-b167-45e1-91e8-8e2fd41a456d"}]}',1798682289000);
INSERT INTO "workflow_input" VALUES('5fadd861-e5c2-4686-9485-8a2aa03329e9','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1023,"installation":1008},"focus":"code"},"delivery":"ab8fe819-b167-45e1-91e8-8e2fd41a456d"}]}',1798682289000);
INSERT INTO "workflow_input" VALUES('cf86408f-6f6c-495b-94e8-56859b2058e6','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commit","repository":{"id":1023,"installation":1008},"commit":"bea9ef1ae44777c5419696c6334985b212a45500","before":"0c583cb6e95655aca79b473757e8790e0bd7b7f3","branch":"gh-readonly-queue/main/pr-6-0c583cb6e95655aca79b473757e8790e0bd7b7f3"},"delivery":"8aa7d017-4354-48ff-9ec0-abd7942dfac5"}]}',1798682289000);
INSERT INTO "workflow_input" VALUES('8be9f9fd-d515-4dc7-9d72-b6113cf2ce7f','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commit","repository":{"id":1023,"installation":1008},"commit":"bea9ef1ae44777c5419696c6334985b212a45500","before":"0c583cb6e95655aca79b473757e8790e0bd7b7f3","branch":"gh-readonly-queue/main/pr-6-0c583cb6e95655aca79b473757e8790e0bd7b7f3"},"delivery":"8aa7d017-4354-48ff-9ec0-abd7942dfac5","is_retry":true}]}',1798682289000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('6b02b556-1407-4be5-8d7b-4fb5bcc695e1','"done"',NULL,1798682274000);
INSERT INTO "workflow_output" VALUES('fe48be2b-28d4-49ee-823f-e6bb30cd6630','"done"',NULL,1798682274000);
INSERT INTO "workflow_output" VALUES('ede8045c-3bc1-4e32-a13d-ede851763772','"done"',NULL,1798682275000);
INSERT INTO "workflow_output" VALUES('36280c02-ecef-4643-a9b4-0ce88edaae7c','"done"',NULL,1798682275000);
INSERT INTO "workflow_output" VALUES('d2749a02-4b17-4228-9730-0b04e7111213','"done"',NULL,1798682275000);
INSERT INTO "workflow_output" VALUES('e36b97cb-4e47-4c05-ad39-3a1a4bfc57cb','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('4df2d668-3c38-49a0-a811-d0476479bb1b','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('62e35f3a-193a-471d-93fa-a69585699245','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('fcb30b94-fc8f-4530-8d8a-0e48f9ceb8a5','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('d892a038-8f55-4d11-82b6-d61b525f40cd','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('6eb3d1ad-a3fd-4520-aa42-80be70f34229','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('a9bb0045-d243-4793-ba9f-cbab1814fb3f','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('86b96fde-abfe-4c21-85c2-afa8090cbfd2','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('069b83f6-75c7-4afa-a791-fb2a7a8135f5','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('95397202-d5c3-4f91-92fa-9521c1613f59','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('0e47c1f8-35c4-4887-a768-35942faa8d5e','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('d3a363a1-26a9-4576-995f-5e62a12c701e','"done"',NULL,1798682276000);
INSERT INTO "workflow_output" VALUES('b595f10c-8ba5-4ebe-bcaf-5e08900e12fd','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('4a24b5db-a919-47ac-bbb6-a4024d97baa2','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('0c5349a0-a676-4418-afa7-011dc1191945','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('55fe94bf-dbdc-448e-9f90-a23b456f0598','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('7b153f6c-fbfe-4cfc-a168-1169a7939264','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('5da9ddaf-4a61-4463-b33f-57222174d2ea','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('75ae76ab-fcf1-4839-a3e5-2ce7e382f5d0','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('3c49a694-c591-42be-8992-be7c90ebd595','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('59a0618c-6696-4cd4-bda0-23c8ab84c7f1','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('4d12327d-d76c-4ce0-bf6e-1173fbcc5a83','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('32951127-b809-4ec0-8988-cb576428b5db','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('5b3a7377-6ec8-4872-a71d-d3e54d5da798','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('24abbb53-4972-4208-9bdc-22a09fa33b4c','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('88f3d8cf-25d3-4ae2-a877-5163b180d1a9','"done"',NULL,1798682277000);
INSERT INTO "workflow_output" VALUES('a04eb255-7123-4659-94c2-774b5fb0d492','"done"',NULL,1798682278000);
INSERT INTO "workflow_output" VALUES('21d544ad-fc0b-47a9-ac28-bab8a2632bc1','"done"',NULL,1798682278000);
INSERT INTO "workflow_output" VALUES('239fbcf5-e52c-4a7b-9404-e58740104ca1','"done"',NULL,1798682278000);
INSERT INTO "workflow_output" VALUES('cd30b3ab-97da-493d-a6d6-2a9fd3f9b639','"done"',NULL,1798682278000);
INSERT INTO "workflow_output" VALUES('ba9279db-db63-4613-a330-b2ebf74a76e5','"done"',NULL,1798682278000);
INSERT INTO "workflow_output" VALUES('7d051113-e755-4338-9dca-e96012adf032','"done"',NULL,1798682278000);
INSERT INTO "workflow_output" VALUES('c4c9748d-6b57-4eba-bb5b-682278469432','"done"',NULL,1798682278000);
INSERT INTO "workflow_output" VALUES('d96e5b8d-60a2-4f1b-a0b2-c3809f298fa5','"done"',NULL,1798682278000);
INSERT INTO "workflow_output" VALUES('9ea1e690-58ac-4a4c-b16a-d9a9097bd5d3','"done"',NULL,1798682278000);
INSERT INTO "workflow_output" VALUES('afc9bdc4-e222-4ca2-aba4-110833df7cec','"done"',NULL,1798682279000);
INSERT INTO "workflow_output" VALUES('6b7e6ae7-db92-4ddc-84fa-457d5156c0d8','"done"',NULL,1798682279000);
INSERT INTO "workflow_output" VALUES('453c45b8-d527-4c08-b262-e046f80ada9f','"done"',NULL,1798682279000);
INSERT INTO "workflow_output" VALUES('9acc4870-8d31-4bb4-b62b-38b0d45cefc0','"done"',NULL,1798682279000);
INSERT INTO "workflow_output" VALUES('3d81c8ab-5a4f-4638-a9b9-1b8a9b84433a','"done"',NULL,1798682279000);
INSERT INTO "workflow_output" VALUES('d6662acc-71c1-44b3-9ea2-0e331c1283d9','"done"',NULL,1798682279000);
INSERT INTO "workflow_output" VALUES('1bd4773d-434b-48d0-b369-d4f456f959b4','"done"',NULL,1798682279000);
INSERT INTO "workflow_output" VALUES('6c2558e9-3557-4af9-98d1-9f870bb17946','"done"',NULL,1798682279000);
INSERT INTO "workflow_output" VALUES('3fbf4e0f-d0c3-4583-90c6-fc086519a4f8','"done"',NULL,1798682279000);
INSERT INTO "workflow_output" VALUES('0420ea02-e65d-44f2-bfd9-d91637234dd9','"done"',NULL,1798682280000);
INSERT INTO "workflow_output" VALUES('17b8427a-8179-4429-a8dd-d0d3bcd5f4f8','"done"',NULL,1798682280000);
INSERT INTO "workflow_output" VALUES('1f06a6f7-7bc4-461d-bbef-1b0526683932','"done"',NULL,1798682280000);
INSERT INTO "workflow_output" VALUES('4ad21a41-94ac-41f7-adc8-8f18ca289d71','"done"',NULL,1798682280000);
INSERT INTO "workflow_output" VALUES('8bb08860-544b-4c93-ae3f-5d7158c0b59d','"done"',NULL,1798682280000);
INSERT INTO "workflow_output" VALUES('0e0079d4-80fe-4f4e-917b-77b1bd4da61f','"done"',NULL,1798682280000);
INSERT INTO "workflow_output" VALUES('c9ca7a54-dbc4-48aa-b40c-192d7d69884c','"done"',NULL,1798682280000);
INSERT INTO "workflow_output" VALUES('357631ec-99f2-4e44-9c62-63ff9d960500','"done"',NULL,1798682280000);
INSERT INTO "workflow_output" VALUES('1d5d4748-1615-4fa7-8a75-f75a3c496c10','"done"',NULL,1798682280000);
INSERT INTO "workflow_output" VALUES('584a9ec5-13ea-4c99-a84f-54d2ffa4b21a','"done"',NULL,1798682280000);
INSERT INTO "workflow_output" VALUES('8107bb00-7204-447a-98c0-677f610d96a4','"done"',NULL,1798682280000);
INSERT INTO "workflow_output" VALUES('90ddd478-42e2-4b0d-94c0-9d0bd93cde8a','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('b1372c16-6d5f-442b-b8cc-1b263d643e75','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('30b302bc-bfdc-488c-be30-989c5afdd5b4','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('0fc5c44d-9dde-4a37-a39e-acd2b64cbb9c','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('25927259-61ee-4710-9ec0-4ddbe44101ed','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('5b82d27f-eefb-470b-b47b-0d0251278c20','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('03d09a37-6d86-4fd9-b1ce-e8dffd5984f9','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('159d4a04-8c02-4e03-83dc-3f6410556fcd','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('749df313-15f8-446e-8437-116b53757f25','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('fbb70d78-aa80-4226-937d-655e43c9f821','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('0c316bfe-b76b-49df-896b-d280e8293204','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('eb7e2eb3-4a34-4fa9-899e-c6cc73af719d','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('c3729905-1df3-4168-8cae-48b0b90c2600','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('b90ca1ad-7651-48da-b2fd-32e4c4695df3','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('f6c92cf7-15b9-416b-b483-1641b8e9e60d','"done"',NULL,1798682281000);
INSERT INTO "workflow_output" VALUES('70af7b51-6bd3-498d-9c73-1c06b7ce38ca','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('145f2714-ee7e-4b1c-a6a3-53f9781454f5','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('eda2216e-30d4-4c9d-9402-a348570203e2','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('762bfca3-382b-4aa0-89f6-e4c25893b18e','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('8ca5b58e-adf3-4b91-8306-ac1a882acc37','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('6e88acb0-4b1d-4f76-8473-9717f303f719','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('08cfbe0a-1b64-4bf4-b132-2ed390c69f68','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('659140b1-2f8e-4f54-a6bc-8bbe5802f438','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('ce5d52e7-3aba-4e34-a47a-b24c8220631b','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('4ff00239-9481-485c-b7b3-92c3b61cebc6','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('a3facf16-2174-4126-af8d-9edf6adc0e54','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('5f02a28f-9d27-4011-8dae-804e8146e0b0','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('b7206061-bc2f-4fba-b882-c8dec1d0b831','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('420f06eb-9b6d-46d0-a4dc-2fb248856b52','"done"',NULL,1798682282000);
INSERT INTO "workflow_output" VALUES('3d269a82-8093-46b0-87a3-d54b046a2b55','"done"',NULL,1798682283000);
INSERT INTO "workflow_output" VALUES('8f739cec-c9af-4145-b1d5-8d9cb5a76e8f','"done"',NULL,1798682283000);
INSERT INTO "workflow_output" VALUES('cd8268a6-a0f9-4e28-995f-b75533646c24','"done"',NULL,1798682283000);
INSERT INTO "workflow_output" VALUES('ae157a0b-cec8-411f-930f-7eac43a3282f','"done"',NULL,1798682283000);
INSERT INTO "workflow_output" VALUES('9a6639d2-603b-4b7e-8310-b0b0b86f3aa8','"done"',NULL,1798682284000);
INSERT INTO "workflow_output" VALUES('90052606-57b2-4c9e-b49f-2d17b78615a8','"done"',NULL,1798682284000);
INSERT INTO "workflow_output" VALUES('a79adac0-0477-4b97-b08a-7044cdcd298b','"done"',NULL,1798682284000);
INSERT INTO "workflow_output" VALUES('7a6d8acf-a59d-49d7-a12a-49c4c87c35c9','"done"',NULL,1798682284000);
INSERT INTO "workflow_output" VALUES('0ce81fa8-3628-4996-8913-9bf94d307634','"done"',NULL,1798682284000);
INSERT INTO "workflow_output" VALUES('ff3e66e1-06fb-4f9b-8ff6-fffda648cdcb','"done"',NULL,1798682284000);
INSERT INTO "workflow_output" VALUES('58fffd44-a455-4560-8072-b6e643bb6f60','"done"',NULL,1798682284000);
INSERT INTO "workflow_output" VALUES('e4a2153f-e04d-446a-8328-2bc5d3b23a48','"done"',NULL,1798682284000);
INSERT INTO "workflow_output" VALUES('b989491d-daa4-4a3f-80c5-bfcb2f121fcd','"done"',NULL,1798682284000);
INSERT INTO "workflow_output" VALUES('ae5fb5e6-61ee-4379-93ac-27ff0bfb77be','"done"',NULL,1798682284000);
INSERT INTO "workflow_output" VALUES('31f6d6ee-a688-44cc-a13b-a7afc23f1a2f','"done"',NULL,1798682285000);
INSERT INTO "workflow_output" VALUES('72d8b7d9-5b07-4ac3-abda-884bcee890a2','"done"',NULL,1798682285000);
INSERT INTO "workflow_output" VALUES('de3d6cab-1f1a-4279-8c1b-f8237e3a6737','"done"',NULL,1798682286000);
INSERT INTO "workflow_output" VALUES('81bdb620-6d0e-4475-989b-0632c34099df','"done"',NULL,1798682286000);
INSERT INTO "workflow_output" VALUES('b38445f6-eda0-428f-8e51-b2bd7d8bf01f','"done"',NULL,1798682286000);
INSERT INTO "workflow_output" VALUES('595e2258-6399-482a-9c74-356baecdd097','"done"',NULL,1798682286000);
INSERT INTO "workflow_output" VALUES('8c42f067-4042-431c-aa32-0cfdf7754b2a','"done"',NULL,1798682286000);
INSERT INTO "workflow_output" VALUES('0053042c-6c5c-4fe4-a1c7-42ba26d1f1e5','"done"',NULL,1798682286000);
INSERT INTO "workflow_output" VALUES('7d1c9d06-935c-4372-a590-65a1d412b896','"done"',NULL,1798682286000);
INSERT INTO "workflow_output" VALUES('c9a93596-2611-426e-be5b-d92487cce7bd','"done"',NULL,1798682287000);
INSERT INTO "workflow_output" VALUES('743ec730-00fe-4fea-8225-21e7c3d42070','"done"',NULL,1798682288000);
INSERT INTO "workflow_output" VALUES('61f5085c-9068-4453-aa22-18a414bd99c9','"done"',NULL,1798682288000);
INSERT INTO "workflow_output" VALUES('ed5edbc0-9434-4dcf-acfe-916e549c4023','"done"',NULL,1798682288000);
INSERT INTO "workflow_output" VALUES('eeef0651-48f6-41ec-8332-7862970b0376','"done"',NULL,1798682289000);
INSERT INTO "workflow_output" VALUES('5a07d709-42f3-48f3-bd89-45b402ce8dad','"done"',NULL,1798682289000);
INSERT INTO "workflow_output" VALUES('cf86408f-6f6c-495b-94e8-56859b2058e6','"postponed"',NULL,1798682289000);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('4e74de5a-7f81-4435-8275-3522ff07247e','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798682288000,1798682288000,'1',NULL,NULL,NULL,1,'flips',NULL,NULL,NULL,1798682288000,NULL,1,'1013/flip/0',NULL,'3a969f9a-4aaf-4d5d-8eb1-3696e56594b0',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'onrecord','1af74462-b028-4b22-b6f0-11c3bac9a9c9',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('f890ad41-aba3-4312-8705-73f2f73757d7','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798682288000,1798682288000,'1',NULL,NULL,NULL,1,'flips',NULL,NULL,NULL,1798682288000,NULL,1,'1015/flip/0',NULL,'0d3d2ddb-a168-4fbb-8098-75a53591ce42',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'onrecord','a80bc78f-1515-4ca3-945d-245f4b550fca',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('da45d0df-a7a8-433e-b178-e96ea4bf9986','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798682288000,1798682288000,'1',NULL,NULL,NULL,0,'flips',NULL,NULL,NULL,NULL,'311cf44a9909bcdf9d7668c3975d43a7',1,'1013/flip/0',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'onrecord','40a019d2-7c5f-4d7d-8185-278770a56aca',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('1d83d0b0-b3d1-4e7a-9c2e-ad6ea0112d7b','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798682288000,1798682288000,'1',NULL,NULL,NULL,0,'audits',NULL,NULL,NULL,NULL,'996edfa4b6b5c956805c0ca7a77d06a1',1,'1013/audit/0',NULL,NULL,NULL,'portable_json',1798682289844,0,0,NULL,'null',NULL,NULL,0,'onrecord','7be70e91-f787-45d3-baee-104cdb54f06f',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('fccd246e-d12f-41e5-93ad-f7a199db27a0','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798682288000,1798682288000,'1',NULL,NULL,NULL,1,'events',NULL,NULL,NULL,1798682288000,NULL,1,'1023/handoff/1',NULL,'2bae0a34-874e-4773-9d55-7e233a0b6638',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'onrecord','99ca813a-63c3-4fc2-bfb9-298f4254bfe7',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('26b57209-51e8-4ad8-98df-5a312dd714cf','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798682288000,1798682288000,'1',NULL,NULL,NULL,0,'audits',NULL,NULL,NULL,NULL,'2fa858f617251f434f0fe485e607e021',1,'1023/audit/0',NULL,NULL,NULL,'portable_json',1798682289861,0,0,NULL,'null',NULL,NULL,0,'onrecord','349ee8a3-fbf7-458a-96c1-032fcf296218',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('90f32c13-7399-4ec5-b03a-eab428e5cf54','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798682289000,1798682289000,'1',NULL,NULL,NULL,0,'events',NULL,NULL,NULL,NULL,'df5dd7c48182647aea7e14ec07177be1',1,'1023/handoff/1',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'onrecord','5e47c634-e091-4116-b64f-ba14a44557bb',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('5fadd861-e5c2-4686-9485-8a2aa03329e9','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798682289000,1798682289000,'1',NULL,NULL,NULL,0,'audits',NULL,NULL,NULL,NULL,'eb8055c34113bfef9af6e20cb8ec30cd',1,'1023/audit/0',NULL,NULL,NULL,'portable_json',1798682290165,0,0,NULL,'null',NULL,NULL,0,'onrecord','52e544b2-cb2d-4a84-ac0a-3481665f9c33',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('8be9f9fd-d515-4dc7-9d72-b6113cf2ce7f','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798682289000,1798682289000,'1',NULL,NULL,NULL,0,'events',NULL,NULL,NULL,NULL,'ebd34668eb800ebc1805832197277634',1,'1023/commit/0',NULL,NULL,NULL,'portable_json',1798682409456,0,0,NULL,'null',NULL,NULL,0,'onrecord','44f666e2-8037-4d22-9d01-9ed3f0054f45',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
COMMIT;
