BEGIN TRANSACTION;
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('c34805ac-0571-4b7e-8566-39a2a8eb9ba1','1',1798282563000,1798282563000,'onrecord');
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
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',0,'chore/prune',1.79828256342780852319e+09);
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'guard/state','{"phase": "closed", "since": "2026-12-26T10:56:03.351945Z", "closed_at": "2026-12-26T10:56:03.351945Z"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',0,'chore/poll',1.79828256335191750524e+09);
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',0,'redelivered','"2026-12-26T10:56:03.580288+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',0,'chore/sweep',1.7982825634308421612e+09);
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'repository','{"name": "acme/closed", "installation": 1008, "since": "2026-12-26T10:56:04+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'repository','{"name": "acme/reverted", "installation": 1008, "since": "2026-12-26T10:56:04+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'guard/state','{"phase": "closed", "since": "2026-12-26T10:56:12.974592Z", "closed_at": "2026-12-26T10:56:12.974592Z", "flip": {"id": "21782fa6e273", "noticed_at": "2026-12-26T10:56:12.948661Z", "closed_at": "2026-12-26T10:56:04.502942Z", "by": "olga", "must_revert": true, "tries": 1, "outcome": "reverted", "ended_at": "2026-12-26T10:56:12.974592Z", "is_reported": true}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'repository','{"name": "acme/unreported", "installation": 1008, "since": "2026-12-26T10:56:04+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'guard/state','{"phase": "closed", "since": "2026-12-26T10:56:23.937568Z", "closed_at": "2026-12-26T10:56:23.937568Z", "flip": {"id": "14fa2248a3d9", "noticed_at": "2026-12-26T10:56:23.927913Z", "closed_at": "2026-12-26T10:56:04.546707Z", "by": "olga", "must_revert": true, "tries": 1, "outcome": "reverted", "ended_at": "2026-12-26T10:56:23.937568Z"}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'repository','{"name": "acme/waived", "installation": 1008, "since": "2026-12-26T10:56:05+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'guard/state','{"phase": "closed", "since": "2026-12-26T10:56:04.579852Z", "closed_at": "2026-12-26T10:56:04.579852Z"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'repository','{"name": "acme/flipping", "installation": 1008, "since": "2026-12-26T10:56:04+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'guard/state','{"phase": "flipping", "since": "2026-12-26T10:56:24.188694Z", "closed_at": "2026-12-26T10:56:04.601969Z", "flip": {"id": "317e880d615c", "noticed_at": "2026-12-26T10:56:24.188694Z", "closed_at": "2026-12-26T10:56:04.601969Z", "by": "olga", "must_revert": true, "tries": 1}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'judged_tip','"dfa0f6409053106e265a2f47a47b4c02559485a7"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'commands_swept','"2026-12-26T10:56:24.156609+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'repository','{"name": "acme/accepted", "installation": 1008, "since": "2026-12-26T10:56:05+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'guard/state','{"phase": "closed", "since": "2026-12-26T10:56:04.891681Z", "closed_at": "2026-12-26T10:56:04.891681Z"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'judged_tip','"2a44575d123824bb1456e5c91913f92d3b224e72"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'repository','{"name": "acme/commented", "installation": 1008, "since": "2026-12-26T10:56:05+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'judged_tip','"dfa0f6409053106e265a2f47a47b4c02559485a7"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/state','{"phase": "closed", "since": "2026-12-26T10:56:05.168759Z", "closed_at": "2026-12-26T10:56:05.168759Z"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'commands_swept','"2026-12-26T10:56:14.570697+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'commands_swept','"2026-12-26T10:56:13.861952+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'repository','{"name": "acme/pending", "installation": 1008, "since": "2026-12-26T10:56:05+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/state','{"phase": "closed", "since": "2026-12-26T10:56:05.576698Z", "closed_at": "2026-12-26T10:56:05.576698Z"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'judged_tip','"dfa0f6409053106e265a2f47a47b4c02559485a7"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'commands_swept','"2026-12-26T10:56:06.040491+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'repository','{"name": "acme/settled", "installation": 1008, "since": "2026-12-26T10:56:07+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'guard/state','{"phase": "settled", "since": "2026-12-26T10:56:13.619884Z", "closed_at": "2026-12-26T10:56:06.964378Z", "flip": {"id": "d2ef67167d54", "noticed_at": "2026-12-26T10:56:13.113639Z", "closed_at": "2026-12-26T10:56:06.964378Z", "by": "olga", "tries": 1, "outcome": "clear", "ended_at": "2026-12-26T10:56:13.619884Z", "is_reported": true}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'judged_tip','"e9c83885854a79cae24fd4d00ca01898690b5762"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'commands_swept','"2026-12-26T10:56:07.382119+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'judged_tip','"2a44575d123824bb1456e5c91913f92d3b224e72"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'judged_tip','"2a44575d123824bb1456e5c91913f92d3b224e72"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'judged_tip','"2a44575d123824bb1456e5c91913f92d3b224e72"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'judged_tip','"2a44575d123824bb1456e5c91913f92d3b224e72"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'commands_swept','"2026-12-26T10:56:07.856867+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'handoff/1','"8a4ce7da066c53f7c9fcc9139ca04699"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'handoff/5','"5e199d67c400c6299c20e01d5e062aba"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'guard/verdict','{"verdict": "blocked", "fingerprint": "11d0dd7499f4248f623dc7fba529be13", "basis": "bd2e466105b0e8094f8548fd0711cab8", "tip": "2a44575d123824bb1456e5c91913f92d3b224e72"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'handoff/4','"65103ef7886812236d2d9a633988270b"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "2a44575d123824bb1456e5c91913f92d3b224e72", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'guard/verdict','{"verdict": "blocked", "fingerprint": "11d0dd7499f4248f623dc7fba529be13", "basis": "91a6597c05faa3319afabc09e028d88d", "tip": "dfa0f6409053106e265a2f47a47b4c02559485a7", "offered": "11d0dd7499f4248f623dc7fba529be13"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "dfa0f6409053106e265a2f47a47b4c02559485a7", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1013,'guard/cursor','{"code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["dfa0f6409053106e265a2f47a47b4c02559485a7"], "uses_contract": true}, "dropped_at": "2026-12-26T10:56:23.993733Z", "texts_at": "2026-12-26T10:56:24.022628Z", "all_texts_at": "2026-12-26T10:56:24.022628Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'handoff/2','"a911c197a4ff7ea97913bff65947c39f"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'guard/cursor','{"code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["2a44575d123824bb1456e5c91913f92d3b224e72"], "uses_contract": true}, "dropped_at": "2026-12-26T10:56:07.563051Z", "texts_at": "2026-12-26T10:56:07.763697Z", "all_texts_at": "2026-12-26T10:56:07.763697Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'repository','{"name": "acme/exposed", "installation": 1008, "since": "2026-12-26T10:56:08+00:00"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'guard/state','{"phase": "exposed", "since": "2026-12-26T10:56:13.402788Z", "closed_at": "2026-12-26T10:56:08.379361Z", "flip": {"id": "3e690242a03d", "noticed_at": "2026-12-26T10:56:13.303746Z", "closed_at": "2026-12-26T10:56:08.379361Z", "by": "olga", "tries": 1, "outcome": "alert", "ended_at": "2026-12-26T10:56:13.402788Z", "is_reported": true}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'guard/verdict','{"verdict": "blocked", "fingerprint": "11d0dd7499f4248f623dc7fba529be13", "basis": "91a6597c05faa3319afabc09e028d88d", "tip": "dfa0f6409053106e265a2f47a47b4c02559485a7"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'commands_swept','"2026-12-26T10:56:08.422916+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "dfa0f6409053106e265a2f47a47b4c02559485a7", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'uses_contract','true');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'handoff/3','"38568fb34f2bc3d8c68a5e35be040324"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'guard/cursor','{"code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["dfa0f6409053106e265a2f47a47b4c02559485a7"], "uses_contract": true}, "dropped_at": "2026-12-26T10:56:07.566116Z", "texts_at": "2026-12-26T10:56:07.746365Z", "all_texts_at": "2026-12-26T10:56:07.746365Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'judged_tip','"aea9ba647b3f5e18bc6b1e0db8e3754e489dcef1"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'guard/released','["6861c157562ec3b281c8a28df2f4969a"]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'commands_swept','"2026-12-26T10:56:08.992852+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'handoff/1','"2612a8aaf1ac820f17e7400e0d8aad8d"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1009,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'commands_swept','"2026-12-26T10:56:09.698023+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'guard/verdict','{"verdict": "blocked", "fingerprint": "11d0dd7499f4248f623dc7fba529be13", "basis": "91a6597c05faa3319afabc09e028d88d", "tip": "dfa0f6409053106e265a2f47a47b4c02559485a7", "offered": "11d0dd7499f4248f623dc7fba529be13"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "dfa0f6409053106e265a2f47a47b4c02559485a7", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1011,'guard/cursor','{"code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["dfa0f6409053106e265a2f47a47b4c02559485a7"], "uses_contract": true}, "dropped_at": "2026-12-26T10:56:13.096215Z", "texts_at": "2026-12-26T10:56:13.148665Z", "all_texts_at": "2026-12-26T10:56:13.148665Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'guard/verdict','{"verdict": "clear", "fingerprint": "44863b03e9909b7100e05b02526909a3", "basis": "0f9ff046e3a3e71ee4b6beccb61c62f6", "tip": "2a44575d123824bb1456e5c91913f92d3b224e72", "offered": "11d0dd7499f4248f623dc7fba529be13"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "2a44575d123824bb1456e5c91913f92d3b224e72", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'guard/cursor','{"code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["2a44575d123824bb1456e5c91913f92d3b224e72"], "uses_contract": true}, "dropped_at": "2026-12-26T10:56:14.939910Z", "texts_at": "2026-12-26T10:56:14.974255Z", "all_texts_at": "2026-12-26T10:56:13.944812Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'guard/verdict','{"verdict": "blocked", "fingerprint": "11d0dd7499f4248f623dc7fba529be13", "mode": "alert", "basis": "86a1d7b68cc4905b71f2da6110dc39cd", "tip": "aea9ba647b3f5e18bc6b1e0db8e3754e489dcef1", "offered": "11d0dd7499f4248f623dc7fba529be13"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'digest/2026-09','"empty False 8fc812e1fc79ef0f09fc2f5afc036dfc8715e0d7 True 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'commands_swept','"2026-12-26T10:56:10.694828+00:00"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'digest/2026-10','"empty False 8fc812e1fc79ef0f09fc2f5afc036dfc8715e0d7 True 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'digest/2026-09','"empty False  False a5a953f9589e87c4866cb316c9071158"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'digest/2026-11','"empty False 8fc812e1fc79ef0f09fc2f5afc036dfc8715e0d7 True 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/verdict','{"verdict": "blocked", "fingerprint": "e22c1bb42add5e73720e104ee6aa2148", "basis": "bb7ff1733c1d1c438164b731592383d2", "tip": "2a44575d123824bb1456e5c91913f92d3b224e72"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/git','{"code": {"by_digest": {"c062796e43c9389582f4ef80f43e7ce2": {"kind": "record", "id": "D-1", "digest": "c062796e43c9389582f4ef80f43e7ce2", "places": [{"kind": "file", "ref": "refs/heads/change-1", "commit": "8a7d26ad50ff6f0331d285126524987faad3c7f6", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "14:d57ee459dd1e639e"]}, "6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "2a44575d123824bb1456e5c91913f92d3b224e72", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'digest/2026-10','"empty False  False a5a953f9589e87c4866cb316c9071158"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'pull/6','{"stamp": "d9a9fbefcab5d9d67e1f83df76534cf6", "base": "0d6e4079e36703ebd37c00722f5891d2", "collisions": {}, "code": "9d1a48e273195377"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'commands/1','[5000000004]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/texts','{"entries": {"issue/1": {"kind": "issue", "number": 1, "updated_at": "2026-12-26T10:56:07Z", "finds": [{"kind": "handoff", "id": "#1", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 1, "url": "{{forge_url}}/acme/commented/issues/1"}], "trace": ["17:29106b058edc3807", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'guard/cursor','{"code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["2a44575d123824bb1456e5c91913f92d3b224e72", "8a7d26ad50ff6f0331d285126524987faad3c7f6"], "uses_contract": true}, "dropped_at": "2026-12-26T10:56:16.543785Z", "texts_at": "2026-12-26T10:56:16.570914Z", "all_texts_at": "2026-12-26T10:56:10.614620Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'digest/2026-11','"empty False  False a5a953f9589e87c4866cb316c9071158"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'pull/2','{"stamp": "3fee7782ea2d6347fa43fcd089557ebd", "base": "0d6e4079e36703ebd37c00722f5891d2", "collisions": {}, "code": "9d1a48e273195377"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1015,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'digest/2026-09','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "aea9ba647b3f5e18bc6b1e0db8e3754e489dcef1", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1027,'guard/cursor','{"code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["aea9ba647b3f5e18bc6b1e0db8e3754e489dcef1"], "uses_contract": true}, "dropped_at": "2026-12-26T10:56:13.738933Z", "texts_at": "2026-12-26T10:56:13.876602Z", "all_texts_at": "2026-12-26T10:56:13.876602Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'digest/2026-10','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'digest/2026-11','"empty False  False 71422d3f1aeaf0b00632f188726f9f26"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'guard/verdict','{"verdict": "clear", "fingerprint": "44863b03e9909b7100e05b02526909a3", "basis": "5bf402012113f1e47fe57ddec2b49b92", "tip": "e9c83885854a79cae24fd4d00ca01898690b5762"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1025,'guard/cursor','{"code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["e9c83885854a79cae24fd4d00ca01898690b5762"], "uses_contract": true}, "dropped_at": "2026-12-26T10:56:11.341199Z", "texts_at": "2026-12-26T10:56:11.366806Z", "all_texts_at": "2026-12-26T10:56:11.366806Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'guard/verdict','{"verdict": "blocked", "fingerprint": "11d0dd7499f4248f623dc7fba529be13", "basis": "08b6ba409d1992dc11afa3662cb98348", "tip": "2a44575d123824bb1456e5c91913f92d3b224e72"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'guard/git','{"code": {"by_digest": {"6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "2a44575d123824bb1456e5c91913f92d3b224e72", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'guard/cursor','{"code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["2a44575d123824bb1456e5c91913f92d3b224e72", "97ec35799109d5dd83d259de5e1192e138201a6a"], "uses_contract": true}, "dropped_at": "2026-12-26T10:56:11.308802Z", "texts_at": "2026-12-26T10:56:11.346954Z", "all_texts_at": "2026-12-26T10:56:11.346954Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/released','[]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/verdict','{"verdict": "blocked", "fingerprint": "e22c1bb42add5e73720e104ee6aa2148", "basis": "967706a074ab22aad45ad2d4cf601c4e", "tip": "2a44575d123824bb1456e5c91913f92d3b224e72"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/git','{"code": {"by_digest": {"c062796e43c9389582f4ef80f43e7ce2": {"kind": "record", "id": "D-1", "digest": "c062796e43c9389582f4ef80f43e7ce2", "places": [{"kind": "file", "ref": "refs/heads/change-1", "commit": "cb4786a37984d5c0ec466e09cd919516ee985b05", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "14:d57ee459dd1e639e"]}, "6861c157562ec3b281c8a28df2f4969a": {"kind": "record", "id": "D-1", "digest": "6861c157562ec3b281c8a28df2f4969a", "places": [{"kind": "file", "ref": "refs/heads/main", "commit": "2a44575d123824bb1456e5c91913f92d3b224e72", "path": ".oss-oo/memory/billing.md", "line": 1}], "trace": ["19:62dd542a4bb24eba", "12:270161fb1e44e031", "27:586d67f2602f1ca9", "15:1083d90b94a60f60", "23:c2fac261d47c0493", "10:6cf003ab9d803a6a", "37:611dfb2e355fbc5d", "17:76fb0ae275be7d2b"]}}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/texts','{"entries": {"issue/5": {"kind": "issue", "number": 5, "updated_at": "2026-12-26T10:56:08Z", "finds": [{"kind": "handoff", "id": "#5", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 5, "url": "{{forge_url}}/acme/pending/issues/5"}], "trace": ["10:4b39542bc4ae06af", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}, "issue/4": {"kind": "issue", "number": 4, "updated_at": "2026-12-26T10:56:08Z", "finds": [{"kind": "handoff", "id": "#4", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 4, "url": "{{forge_url}}/acme/pending/issues/4"}], "trace": ["10:aacb5e0862a721bb", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}, "issue/3": {"kind": "issue", "number": 3, "updated_at": "2026-12-26T10:56:08Z", "finds": [{"kind": "handoff", "id": "#3", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 3, "url": "{{forge_url}}/acme/pending/issues/3"}], "trace": ["10:a1a585dc32b8ccf3", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}, "issue/2": {"kind": "issue", "number": 2, "updated_at": "2026-12-26T10:56:08Z", "finds": [{"kind": "handoff", "id": "#2", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 2, "url": "{{forge_url}}/acme/pending/issues/2"}], "trace": ["10:33a60f86e8433df6", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}, "issue/1": {"kind": "issue", "number": 1, "updated_at": "2026-12-26T10:56:09Z", "finds": [{"kind": "handoff", "id": "#1", "digest": "1f62eddc341de4dc9b42b56e42f019ce", "places": [{"kind": "issue", "issue": 1, "url": "{{forge_url}}/acme/pending/issues/1"}], "trace": ["10:976f47158286dc52", "40:3a3039707ed7c1fc", "23:3f08b07d901ab757", "12:c4211ddddb42e46b", "6:560bfbf9edf7c6ce", "4:0dc14d7221716088"], "says_private": true}], "is_handoff": true, "has_the_form": true}}}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'guard/cursor','{"code": {"patterns": [".oss-oo/memory/**/*.md"], "tips": ["2a44575d123824bb1456e5c91913f92d3b224e72", "cb4786a37984d5c0ec466e09cd919516ee985b05"], "uses_contract": true}, "dropped_at": "2026-12-26T10:56:11.464015Z", "texts_at": "2026-12-26T10:56:11.479804Z", "all_texts_at": "2026-12-26T10:56:11.479804Z", "handoff_label": "handoff"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'commands/1','[5000000021]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'accepted/1','["f711888cf273abde6d00158968655e7e"]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1019,'pull/1','{"stamp": "becb111248591ace02ee7b4647120534", "base": "0d6e4079e36703ebd37c00722f5891d2", "collisions": {}, "code": "8e705e4faefa9e98"}');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1017,'commands/2','[5000000022]');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1021,'digest/2024-03','"posted"');
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',0,'checked',1.7982825838625469207e+09);
INSERT INTO "onrecord_notes" VALUES('github {{forge_url}}',1023,'failed/5c4c72ca138ecf4eb7075c670ee7faf6a96dca80','{"before": "2a44575d123824bb1456e5c91913f92d3b224e72", "ruled_by": "2a44575d123824bb1456e5c91913f92d3b224e72"}');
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
INSERT INTO "queues" VALUES('B4CD2EA1CE6B9FCEC8D677E4E8F70FC5','flips',NULL,16,NULL,NULL,1,1,0.5,1798282563000,1798282563297,'onrecord',1,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('2C835E617295CD45CBE3C95A4824F350','events',NULL,8,NULL,NULL,1,1,0.5,1798282563000,1798282563317,'onrecord',1,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('3E8820B94012CF514711933F58E40040','audits',NULL,3,NULL,NULL,1,1,0.5,1798282563000,1798282563326,'onrecord',1,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('77C427E545CBC79A9DC8CA8168C7A38D','sweeps',NULL,3,NULL,NULL,1,1,0.5,1798282563000,1798282563334,'onrecord',1,NULL,NULL,NULL);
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
INSERT INTO "workflow_input" VALUES('073514b6-ba46-454e-b93a-77b08e0ea5f6','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1009,"installation":1008}},"delivery":"30c99c1c-77a2-4889-8728-d09f0181c569"}]}',1798282563000);
INSERT INTO "workflow_input" VALUES('bee63580-3978-4749-beae-b8d3e3dbbe7d','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1009,"installation":1008},"commit":"dfa0f6409053106e265a2f47a47b4c02559485a7","branch":"main"},"delivery":"d2ce8330-fe7e-42ac-aadf-f4cf9bd3eee0"}]}',1798282563000);
INSERT INTO "workflow_input" VALUES('b2c7a723-1697-4606-8f19-0fd48e5a680b','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1009,"installation":1008}},"delivery":"d2ce8330-fe7e-42ac-aadf-f4cf9bd3eee0"}]}',1798282563000);
INSERT INTO "workflow_input" VALUES('817e46bd-0aa8-486f-8ab1-995ac94b54cb','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1011,"installation":1008}},"delivery":"8f938f09-bf9e-4561-8ae4-6534f89ec1f0"}]}',1798282563000);
INSERT INTO "workflow_input" VALUES('d5607692-b5e1-46e3-819c-6dfc536b9258','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1011,"installation":1008},"commit":"dfa0f6409053106e265a2f47a47b4c02559485a7","branch":"main"},"delivery":"fee1e44d-c3da-4687-8cdc-50d9f9193423"}]}',1798282563000);
INSERT INTO "workflow_input" VALUES('a7b2a828-7d7d-4989-b04b-e9e630ea7362','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1011,"installation":1008}},"delivery":"fee1e44d-c3da-4687-8cdc-50d9f9193423"}]}',1798282563000);
INSERT INTO "workflow_input" VALUES('ff3b170f-c640-46cf-9470-356ee13431f9','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1013,"installation":1008}},"delivery":"9ad31c86-a37f-4bfd-b864-e3cf3544b743"}]}',1798282563000);
INSERT INTO "workflow_input" VALUES('9a26c2a1-d02d-44f8-b563-f5ad98f73585','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1013,"installation":1008},"commit":"dfa0f6409053106e265a2f47a47b4c02559485a7","branch":"main"},"delivery":"eed92d3a-7096-44c0-ae66-de8ac7291609"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('8b274c25-1780-4c6f-b49d-4c2f29c4ce91','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1013,"installation":1008}},"delivery":"eed92d3a-7096-44c0-ae66-de8ac7291609"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('8914c03f-cc9a-4f56-803d-94c0ca4e98e5','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1015,"installation":1008}},"delivery":"ec90e69e-0ad5-42ae-8088-26827fa7cb6c"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('5ecb4a6c-d1c8-4ce1-8acf-a5b43bc248a2','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1015,"installation":1008},"commit":"2a44575d123824bb1456e5c91913f92d3b224e72","branch":"main"},"delivery":"6d3ab91d-1677-4d26-a899-f16c79758a09"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('22b4ee4f-52c2-4e95-8138-f1c7121de5ac','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1015,"installation":1008}},"delivery":"6d3ab91d-1677-4d26-a899-f16c79758a09"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('b9b91d75-f7de-4ec0-b700-13615974e8d0','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1017,"installation":1008}},"delivery":"a52fdc3b-d2d2-462b-9732-45c838c4fa40"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('dcf5e390-47d8-46a6-ae34-9f966eecbe40','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1017,"installation":1008},"commit":"2a44575d123824bb1456e5c91913f92d3b224e72","branch":"main"},"delivery":"e385f9b5-2964-4d10-bdc5-e2ea777e8260"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('86a7868a-cce2-4408-9dad-0b2b5adefa04','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1017,"installation":1008}},"delivery":"e385f9b5-2964-4d10-bdc5-e2ea777e8260"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('e98c62c4-eeec-48a4-ae96-b19e687a40c3','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1019,"installation":1008}},"delivery":"15ccec65-8e13-4e96-a309-39884204dc8b"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('5f78c1d7-67ad-4530-9baf-f67005da5d83','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1019,"installation":1008},"commit":"2a44575d123824bb1456e5c91913f92d3b224e72","branch":"main"},"delivery":"f5a01527-0ba1-4123-93e3-68818aca7012"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('fad4baf3-f749-41f3-a3ee-6a1c66b29478','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1019,"installation":1008}},"delivery":"f5a01527-0ba1-4123-93e3-68818aca7012"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('8c63dbdd-433d-4e1c-afed-9a9495bdf7a0','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1021,"installation":1008}},"delivery":"d2d624e9-7115-451c-ae48-8c3599b0c9ef"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('d1f94b7d-913a-4921-91c2-b008d218cf6e','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1021,"installation":1008},"commit":"2a44575d123824bb1456e5c91913f92d3b224e72","branch":"main"},"delivery":"48845f17-5258-40ad-83da-65e6654cab68"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('dda31ed7-0077-41f3-9a09-1b383c740c26','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1021,"installation":1008}},"delivery":"48845f17-5258-40ad-83da-65e6654cab68"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('89aab3dc-79e9-4831-91ae-ff318e87323e','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1023,"installation":1008}},"delivery":"52563370-8dc9-4635-9bcf-ac0350258fae"}]}',1798282564000);
INSERT INTO "workflow_input" VALUES('7989cbac-cead-41a3-97d2-a0964c4b14ca','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1013,"installation":1008}},"delivery":"9ad31c86-a37f-4bfd-b864-e3cf3544b743"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('4243ddf4-2fe0-4e41-a210-74d1c05f576e','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1023,"installation":1008},"commit":"2a44575d123824bb1456e5c91913f92d3b224e72","branch":"main"},"delivery":"d01235ff-887f-4342-82c4-70a121635e6c"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('02220c26-6ea5-45b8-ac4c-7cdc7075a3cd','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1023,"installation":1008}},"delivery":"d01235ff-887f-4342-82c4-70a121635e6c"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('c72c1586-639c-4cb9-90a8-4eb098e6b48a','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1025,"installation":1008}},"delivery":"3197965b-4e46-4775-82b2-eacaf686c36a"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('5dd5a3c2-6934-4f5e-9591-2e8375087551','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1025,"installation":1008},"commit":"e9c83885854a79cae24fd4d00ca01898690b5762","branch":"main"},"delivery":"bd3ef562-6435-4c51-a407-888a7ef1d03a"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('b7fd03b3-0aae-4287-b59b-afea1824bc92','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1025,"installation":1008}},"delivery":"bd3ef562-6435-4c51-a407-888a7ef1d03a"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('733359ee-b35b-435a-a487-266cd6d586d7','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1017,"installation":1008}},"delivery":"a52fdc3b-d2d2-462b-9732-45c838c4fa40"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('69f303ce-5aed-4e08-a7d6-55371dd3fac1','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1011,"installation":1008}},"delivery":"8f938f09-bf9e-4561-8ae4-6534f89ec1f0"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('0cad1c4c-920a-4cf0-bc59-9c0ac9571e83','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1027,"installation":1008}},"delivery":"e914f29b-2eac-4240-8f6e-3aa9db2309e8"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('dcdc0940-09c4-4a88-ac7a-554c919dd69a','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1027,"installation":1008},"commit":"aea9ba647b3f5e18bc6b1e0db8e3754e489dcef1","branch":"main"},"delivery":"5b440cf1-a353-4333-b93a-15b4822d6dd6"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('e2341db6-be7e-4b2b-99e5-e9a6a683d78a','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1027,"installation":1008}},"delivery":"5b440cf1-a353-4333-b93a-15b4822d6dd6"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('40b8e013-2fd2-4729-aa25-b2ac173e8661','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1021,"installation":1008},"number":1},"delivery":"00ca6b30-717f-445a-8e05-eadb4a78b8cc"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('1f85e31c-7c68-4f62-b891-4398950d7d9e','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1021,"installation":1008},"commit":"8a7d26ad50ff6f0331d285126524987faad3c7f6","branch":"change-1"},"delivery":"edc9951d-4932-4eaf-8407-03daefdd95a8"}]}',1798282565000);
INSERT INTO "workflow_input" VALUES('eeb82886-79a9-4f3c-851f-9ab5c38d12c3','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1009,"installation":1008}},"delivery":"30c99c1c-77a2-4889-8728-d09f0181c569"}]}',1798282566000);
INSERT INTO "workflow_input" VALUES('bad30f76-62e8-4a74-8d39-7bb831df0173','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1009,"installation":1008}},"delivery":"30c99c1c-77a2-4889-8728-d09f0181c569"}]}',1798282566000);
INSERT INTO "workflow_input" VALUES('131b1557-67a6-4cd0-ab66-3d9a55fc0601','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1021,"installation":1008},"number":2},"delivery":"8638481d-9828-4d3a-aab5-cd402fe5206f"}]}',1798282566000);
INSERT INTO "workflow_input" VALUES('496be9a8-3a80-41a6-9fb4-07ab168db86a','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1019,"installation":1008},"commit":"97ec35799109d5dd83d259de5e1192e138201a6a","branch":"change-1"},"delivery":"d49a4c2a-4215-4aac-b334-7ab2e9ec9f90"}]}',1798282566000);
INSERT INTO "workflow_input" VALUES('4ef05eaa-724f-46c6-b339-5349659ee698','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1019,"installation":1008},"number":1},"delivery":"ac20d68c-58cc-4fc2-b2cf-13c0a3457b24"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('a55560fe-9901-4f40-8bd0-3bf1d81a39d7','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1017,"installation":1008},"number":1},"delivery":"a2bc2332-4f7f-4f30-8ccb-9bbded27d8ee"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('644f4ccd-140d-4149-a90f-46a72ef311bc','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1017,"installation":1008},"number":1},"delivery":"8fd072ef-8881-41b5-af70-a1c03b35e74c"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('d6a75dfa-88bc-4572-ab33-df20595e5165','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":1},"delivery":"e9006388-e6c8-43ae-9ef3-8d8d74c17331"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('1675c726-57d7-44d9-a16b-55078644174c','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":2},"delivery":"d33f6ebd-9697-4fa1-baf1-cf70d67a8b04"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('5aa377b5-e5fb-4b0f-9007-de35dca1bcdd','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":3},"delivery":"4fef4a05-6de5-4b41-9304-6baa48cb28b3"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('0daa67ae-a7c9-438a-acec-547616020125','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":4},"delivery":"c9ab39c1-730b-44d7-be53-90947a332f43"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('c7edd519-3617-4749-9942-1a55e7c9cf34','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":5},"delivery":"8042a2ed-f893-4236-955f-b0a226611dd9"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('6307952b-ac56-4a19-8f9d-26e13fc07311','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1023,"installation":1008},"commit":"cb4786a37984d5c0ec466e09cd919516ee985b05","branch":"change-1"},"delivery":"f8cef894-275e-4a41-bf03-caa63cb483ee"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('89fa9264-b7ab-48cc-ab64-9dc7173e35d4','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1023,"installation":1008},"number":6},"delivery":"1120327d-88f3-47f2-b3e1-93ef994ff193"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('774b1890-d832-4b28-8815-16d64a343625','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1025,"installation":1008}},"delivery":"3197965b-4e46-4775-82b2-eacaf686c36a"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('591a6b73-4e60-40be-b41e-4c94961b7daa','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1021,"installation":1008},"number":2,"is_indirect":true},"delivery":"d2d624e9-7115-451c-ae48-8c3599b0c9ef"}]}',1798282567000);
INSERT INTO "workflow_input" VALUES('90a464e6-8b7c-4e5b-b955-fe274b0c80a2','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1021,"installation":1008},"number":1},"delivery":"6648e6c0-cfad-4eca-874e-24c61789bcff"}]}',1798282568000);
INSERT INTO "workflow_input" VALUES('f475ae48-23c0-476c-9d79-2c1052adf2a5','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1021,"installation":1008}},"delivery":"d2d624e9-7115-451c-ae48-8c3599b0c9ef"}]}',1798282568000);
INSERT INTO "workflow_input" VALUES('62e31f68-39fb-47f8-a218-dcbf646b178d','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":5},"delivery":"56930529-09aa-4a87-93f8-eae2d061dade"}]}',1798282568000);
INSERT INTO "workflow_input" VALUES('1199c6d6-8b1e-4126-8a78-82d8395e9d49','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":4},"delivery":"fcf69b93-4b54-48b6-bdda-8a907c0b12e8"}]}',1798282568000);
INSERT INTO "workflow_input" VALUES('cc7ff594-1843-4e73-9883-d1b873d4d06a','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1015,"installation":1008}},"delivery":"ec90e69e-0ad5-42ae-8088-26827fa7cb6c"}]}',1798282568000);
INSERT INTO "workflow_input" VALUES('082a742e-1371-4788-b9f3-d1574a4ca72c','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":2},"delivery":"7a899ca9-bf01-45b5-b01c-9b106b16e162"}]}',1798282568000);
INSERT INTO "workflow_input" VALUES('533e7d92-dbbf-4c43-a2c6-10c90d092509','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1015,"installation":1008}},"delivery":"ec90e69e-0ad5-42ae-8088-26827fa7cb6c"}]}',1798282568000);
INSERT INTO "workflow_input" VALUES('063fb6d9-8561-4bae-aa5f-e659a6fbd1ef','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":3},"delivery":"52563370-8dc9-4635-9bcf-ac0350258fae"}]}',1798282568000);
INSERT INTO "workflow_input" VALUES('d3e8562d-fdfb-4a3a-b936-23605c13db64','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1023,"installation":1008},"number":6,"is_indirect":true},"delivery":"52563370-8dc9-4635-9bcf-ac0350258fae"}]}',1798282568000);
INSERT INTO "workflow_input" VALUES('96819d1f-f33a-49e8-a015-dab9a874198d','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1023,"installation":1008}},"delivery":"52563370-8dc9-4635-9bcf-ac0350258fae"}]}',1798282569000);
INSERT INTO "workflow_input" VALUES('15770d11-52d2-4b24-9015-a8c1eb73ccb2','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":1},"delivery":"8fed7b2d-3c93-4847-bf41-a7aaf3667ef6"}]}',1798282569000);
INSERT INTO "workflow_input" VALUES('46f8d30b-c180-40a8-9725-b345ccfceda9','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1019,"installation":1008},"number":1},"delivery":"af775ec6-c956-4e78-af96-f38e08dd9124"}]}',1798282569000);
INSERT INTO "workflow_input" VALUES('3e3ff025-c59b-4fae-9987-d8fa0f1d2d32','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1023,"installation":1008},"number":6},"delivery":"cd9f1a52-328d-4083-8bca-620ae4c828af"}]}',1798282569000);
INSERT INTO "workflow_input" VALUES('86e1b064-f629-477a-8d31-3cfe0b3b5370','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1027,"installation":1008}},"delivery":"e914f29b-2eac-4240-8f6e-3aa9db2309e8"}]}',1798282570000);
INSERT INTO "workflow_input" VALUES('41393d3f-d7ed-4af8-af76-70f8ee0171b7','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1021,"installation":1008},"number":2},"delivery":"b7844023-3111-4f5b-8bc1-04f6b84e75fc"}]}',1798282570000);
INSERT INTO "workflow_input" VALUES('db73580f-8f11-418b-9b8a-56b9de0b8b2d','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"digest","repository":{"id":1019,"installation":1008}},"delivery":"15ccec65-8e13-4e96-a309-39884204dc8b"}]}',1798282570000);
INSERT INTO "workflow_input" VALUES('3fcc4d1f-4301-4fde-8881-441cba5d5b85','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1017,"installation":1008},"number":2},"delivery":"03c95376-59d4-4c68-9242-f2a34323dc5f"}]}',1798282570000);
INSERT INTO "workflow_input" VALUES('4b253499-36f8-42ea-a41e-84fde040c9a3','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1017,"installation":1008}},"delivery":"03c95376-59d4-4c68-9242-f2a34323dc5f"}]}',1798282570000);
INSERT INTO "workflow_input" VALUES('385c8b5f-82db-4492-a374-ee46205d04a7','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1019,"installation":1008},"number":1},"delivery":"3d7360d6-ae5c-4b0f-bf84-238fe38daf57"}]}',1798282572000);
INSERT INTO "workflow_input" VALUES('1fd4c43c-99d6-4014-b7f1-7a546e814b7f','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1019,"installation":1008}},"delivery":"3d7360d6-ae5c-4b0f-bf84-238fe38daf57"}]}',1798282572000);
INSERT INTO "workflow_input" VALUES('96d4c936-4dc4-4fcd-868e-f00cf2ae3c4b','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commands","repository":{"id":1017,"installation":1008},"number":2},"delivery":"e0123c23-793d-482f-a822-85af2c3fea7f"}]}',1798282572000);
INSERT INTO "workflow_input" VALUES('13ff9058-a9d7-4909-b894-1a76a8d575fb','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1017,"installation":1008}},"delivery":"e0123c23-793d-482f-a822-85af2c3fea7f"}]}',1798282572000);
INSERT INTO "workflow_input" VALUES('direct-72bb6e1e-f73b-4406-944a-5e31cc233f52','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1011,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"738207ec-8003-46f9-9e33-3c4258b6217b"}]}',1798282572000);
INSERT INTO "workflow_input" VALUES('108e916e-acf8-42a7-9beb-c6d4182db281','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1011,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"622e4827-f63f-495a-9527-91a7e290a088"}]}',1798282573000);
INSERT INTO "workflow_input" VALUES('direct-4eceabd2-9089-4357-96f6-65508496835f','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1025,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"15530168-b977-43cb-a98f-9aa3f52faef3"}]}',1798282573000);
INSERT INTO "workflow_input" VALUES('bf070350-a1a1-4824-823b-95094d1dc48d','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1025,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"e93752bf-9fbb-41aa-9f5b-5605fcc96167"}]}',1798282573000);
INSERT INTO "workflow_input" VALUES('direct-0f108427-6a26-49c3-b321-a811937a6ead','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1027,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"e8240154-7ac6-4cde-bc15-47ea49f9de87"}]}',1798282573000);
INSERT INTO "workflow_input" VALUES('8512084b-e623-4a80-a0bc-4909eb302df6','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1027,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"17151405-f79c-4215-aa5f-b5aa6bfe1a9f"}]}',1798282573000);
INSERT INTO "workflow_input" VALUES('a9b9e1e9-a6ce-4079-b06b-3c5a282d6b11','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1011,"installation":1008}},"delivery":"b9b46742-57f4-4bad-be17-d9fae827b78b"}]}',1798282573000);
INSERT INTO "workflow_input" VALUES('18249473-48b4-4fe3-a6e1-5691cbced69d','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1011,"installation":1008},"number":1},"delivery":"0449485e-096a-4e49-8b2e-4fb654875535"}]}',1798282573000);
INSERT INTO "workflow_input" VALUES('c9505a57-9ae4-4b39-9f05-161089ccb9f5','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1011,"installation":1008}},"delivery":"0449485e-096a-4e49-8b2e-4fb654875535"}]}',1798282573000);
INSERT INTO "workflow_input" VALUES('29047e74-7ee3-466c-af47-4f4997915138','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"pull","repository":{"id":1019,"installation":1008},"number":1,"again":true},"delivery":"3d7360d6-ae5c-4b0f-bf84-238fe38daf57"}]}',1798282573000);
INSERT INTO "workflow_input" VALUES('1c14abe6-8623-4f77-ac7e-9c101ad25950','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1011,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"622e4827-f63f-495a-9527-91a7e290a088","is_retry":true}]}',1798282573000);
INSERT INTO "workflow_input" VALUES('80aa14b6-39d1-4bd6-a13f-7ddd1bc08613','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1027,"installation":1008},"number":1},"delivery":"73bba6f3-7105-408d-bdc6-d91e12656db0"}]}',1798282574000);
INSERT INTO "workflow_input" VALUES('b02abd67-6c25-4e91-8d71-3cc19c026c5d','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1027,"installation":1008}},"delivery":"73bba6f3-7105-408d-bdc6-d91e12656db0"}]}',1798282574000);
INSERT INTO "workflow_input" VALUES('81bb039d-2e82-46a8-8ecd-708045f996f7','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1017,"installation":1008}},"delivery":"e0123c23-793d-482f-a822-85af2c3fea7f"}]}',1798282574000);
INSERT INTO "workflow_input" VALUES('d8329c5c-f869-4b85-92a7-3c2c7e1bce62','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1011,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"622e4827-f63f-495a-9527-91a7e290a088","is_retry":true}]}',1798282575000);
INSERT INTO "workflow_input" VALUES('b8941022-bb2a-4132-891b-e38acb3aadbd','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1021,"installation":1008},"number":3},"delivery":"7fda3cdc-6409-49ff-9ee3-b1791be8ab61"}]}',1798282576000);
INSERT INTO "workflow_input" VALUES('891a164d-72ea-4ddf-a6e3-da85f22035e4','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1021,"installation":1008}},"delivery":"7fda3cdc-6409-49ff-9ee3-b1791be8ab61"}]}',1798282576000);
INSERT INTO "workflow_input" VALUES('66af1293-d299-4f07-996e-58d10f5218ba','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1011,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"622e4827-f63f-495a-9527-91a7e290a088","is_retry":true}]}',1798282578000);
INSERT INTO "workflow_input" VALUES('direct-f13475ff-84ab-4063-a055-e4b19ce4fdfd','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1013,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"5c8275ee-e68f-423d-84f2-18ee478150e7"}]}',1798282583000);
INSERT INTO "workflow_input" VALUES('69d175f9-0124-41eb-8e9c-d916e9ccb639','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1013,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"adf0d682-647f-4a6c-8a39-017672022803"}]}',1798282584000);
INSERT INTO "workflow_input" VALUES('05c15363-6296-454f-9982-9cc8cb254c48','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"sweep","repository":{"id":1013,"installation":1008}},"delivery":"89af5a90-389b-4c7b-8755-21a2ff909822"}]}',1798282584000);
INSERT INTO "workflow_input" VALUES('be0c7f47-69eb-48b8-995e-634609a3089e','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1013,"installation":1008}},"delivery":"89af5a90-389b-4c7b-8755-21a2ff909822"}]}',1798282584000);
INSERT INTO "workflow_input" VALUES('direct-47ae72f1-9774-4dfd-90ee-1a4901a4559d','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1015,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"f4e01ced-88eb-408a-b62c-13b11664a848"}]}',1798282584000);
INSERT INTO "workflow_input" VALUES('5a94f78d-e97d-4087-83fd-311e9c2f22c7','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"flip","repository":{"id":1015,"installation":1008},"is_signed":true,"sender":{"id":1002,"login":"olga"}},"delivery":"9d52cb3e-3819-47a0-8145-2f3c8e6b35bb"}]}',1798282584000);
INSERT INTO "workflow_input" VALUES('723215e4-592f-43fd-b380-8a3247a8a175','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":1},"delivery":"bbe679db-c12b-4ddc-96e1-cf9aa05c78ac"}]}',1798282584000);
INSERT INTO "workflow_input" VALUES('471f1086-c538-4188-aff2-94719d488c54','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"audit","repository":{"id":1023,"installation":1008}},"delivery":"bbe679db-c12b-4ddc-96e1-cf9aa05c78ac"}]}',1798282584000);
INSERT INTO "workflow_input" VALUES('8a14a8f2-ab3f-4dc2-9fb0-f9d94d234f6e','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"handoff","repository":{"id":1023,"installation":1008},"number":5},"delivery":"f9c7f24e-7283-41a6-b035-d3c901017352"}]}',1798282584000);
INSERT INTO "workflow_input" VALUES('b160fa8a-edc0-4f51-a133-bddb1ec5c641','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"push","repository":{"id":1023,"installation":1008},"commit":"5c4c72ca138ecf4eb7075c670ee7faf6a96dca80","branch":"gh-readonly-queue/main/pr-6-2a44575d123824bb1456e5c91913f92d3b224e72"},"delivery":"5dc721b6-6401-469e-9306-218d56d4cbff"}]}',1798282584000);
INSERT INTO "workflow_input" VALUES('68a7678c-9261-4160-bb16-3667a1bb4608','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commit","repository":{"id":1023,"installation":1008},"commit":"5c4c72ca138ecf4eb7075c670ee7faf6a96dca80","before":"2a44575d123824bb1456e5c91913f92d3b224e72","branch":"gh-readonly-queue/main/pr-6-2a44575d123824bb1456e5c91913f92d3b224e72"},"delivery":"435c6dc5-aea6-4fdf-aa0c-22ecc3dc9a7e"}]}',1798282584000);
INSERT INTO "workflow_input" VALUES('ae5f3bdc-738c-4680-9223-995db97ef1b0','{"namedArgs":{},"positionalArgs":[{"job":{"kind":"commit","repository":{"id":1023,"installation":1008},"commit":"5c4c72ca138ecf4eb7075c670ee7faf6a96dca80","before":"2a44575d123824bb1456e5c91913f92d3b224e72","branch":"gh-readonly-queue/main/pr-6-2a44575d123824bb1456e5c91913f92d3b224e72"},"delivery":"435c6dc5-aea6-4fdf-aa0c-22ecc3dc9a7e","is_retry":true}]}',1798282584000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('ff3b170f-c640-46cf-9470-356ee13431f9','"done"',NULL,1798282565000);
INSERT INTO "workflow_output" VALUES('817e46bd-0aa8-486f-8ab1-995ac94b54cb','"done"',NULL,1798282565000);
INSERT INTO "workflow_output" VALUES('b9b91d75-f7de-4ec0-b700-13615974e8d0','"done"',NULL,1798282565000);
INSERT INTO "workflow_output" VALUES('073514b6-ba46-454e-b93a-77b08e0ea5f6','"done"',NULL,1798282566000);
INSERT INTO "workflow_output" VALUES('c72c1586-639c-4cb9-90a8-4eb098e6b48a','"done"',NULL,1798282567000);
INSERT INTO "workflow_output" VALUES('d5607692-b5e1-46e3-819c-6dfc536b9258','"done"',NULL,1798282567000);
INSERT INTO "workflow_output" VALUES('bee63580-3978-4749-beae-b8d3e3dbbe7d','"done"',NULL,1798282567000);
INSERT INTO "workflow_output" VALUES('5ecb4a6c-d1c8-4ce1-8acf-a5b43bc248a2','"done"',NULL,1798282567000);
INSERT INTO "workflow_output" VALUES('5f78c1d7-67ad-4530-9baf-f67005da5d83','"done"',NULL,1798282567000);
INSERT INTO "workflow_output" VALUES('dcf5e390-47d8-46a6-ae34-9f966eecbe40','"done"',NULL,1798282567000);
INSERT INTO "workflow_output" VALUES('4243ddf4-2fe0-4e41-a210-74d1c05f576e','"done"',NULL,1798282567000);
INSERT INTO "workflow_output" VALUES('9a26c2a1-d02d-44f8-b563-f5ad98f73585','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('7989cbac-cead-41a3-97d2-a0964c4b14ca','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('d1f94b7d-913a-4921-91c2-b008d218cf6e','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('69f303ce-5aed-4e08-a7d6-55371dd3fac1','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('40b8e013-2fd2-4729-aa25-b2ac173e8661','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('8c63dbdd-433d-4e1c-afed-9a9495bdf7a0','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('496be9a8-3a80-41a6-9fb4-07ab168db86a','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('c7edd519-3617-4749-9942-1a55e7c9cf34','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('8b274c25-1780-4c6f-b49d-4c2f29c4ce91','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('22b4ee4f-52c2-4e95-8138-f1c7121de5ac','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('0daa67ae-a7c9-438a-acec-547616020125','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('1675c726-57d7-44d9-a16b-55078644174c','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('8914c03f-cc9a-4f56-803d-94c0ca4e98e5','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('6307952b-ac56-4a19-8f9d-26e13fc07311','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('1f85e31c-7c68-4f62-b891-4398950d7d9e','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('b2c7a723-1697-4606-8f19-0fd48e5a680b','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('5aa377b5-e5fb-4b0f-9007-de35dca1bcdd','"done"',NULL,1798282568000);
INSERT INTO "workflow_output" VALUES('733359ee-b35b-435a-a487-266cd6d586d7','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('dcdc0940-09c4-4a88-ac7a-554c919dd69a','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('89aab3dc-79e9-4831-91ae-ff318e87323e','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('1199c6d6-8b1e-4126-8a78-82d8395e9d49','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('90a464e6-8b7c-4e5b-b955-fe274b0c80a2','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('bad30f76-62e8-4a74-8d39-7bb831df0173','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('082a742e-1371-4788-b9f3-d1574a4ca72c','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('d6a75dfa-88bc-4572-ab33-df20595e5165','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('eeb82886-79a9-4f3c-851f-9ab5c38d12c3','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('4ef05eaa-724f-46c6-b339-5349659ee698','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('a7b2a828-7d7d-4989-b04b-e9e630ea7362','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('a55560fe-9901-4f40-8bd0-3bf1d81a39d7','"done"',NULL,1798282569000);
INSERT INTO "workflow_output" VALUES('89fa9264-b7ab-48cc-ab64-9dc7173e35d4','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('0cad1c4c-920a-4cf0-bc59-9c0ac9571e83','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('46f8d30b-c180-40a8-9725-b345ccfceda9','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('62e31f68-39fb-47f8-a218-dcbf646b178d','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('063fb6d9-8561-4bae-aa5f-e659a6fbd1ef','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('f475ae48-23c0-476c-9d79-2c1052adf2a5','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('86a7868a-cce2-4408-9dad-0b2b5adefa04','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('131b1557-67a6-4cd0-ab66-3d9a55fc0601','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('3e3ff025-c59b-4fae-9987-d8fa0f1d2d32','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('96819d1f-f33a-49e8-a015-dab9a874198d','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('5dd5a3c2-6934-4f5e-9591-2e8375087551','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('15770d11-52d2-4b24-9015-a8c1eb73ccb2','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('86e1b064-f629-477a-8d31-3cfe0b3b5370','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('41393d3f-d7ed-4af8-af76-70f8ee0171b7','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('e98c62c4-eeec-48a4-ae96-b19e687a40c3','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('dda31ed7-0077-41f3-9a09-1b383c740c26','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('774b1890-d832-4b28-8815-16d64a343625','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('d3e8562d-fdfb-4a3a-b936-23605c13db64','"done"',NULL,1798282570000);
INSERT INTO "workflow_output" VALUES('644f4ccd-140d-4149-a90f-46a72ef311bc','"done"',NULL,1798282571000);
INSERT INTO "workflow_output" VALUES('cc7ff594-1843-4e73-9883-d1b873d4d06a','"done"',NULL,1798282571000);
INSERT INTO "workflow_output" VALUES('591a6b73-4e60-40be-b41e-4c94961b7daa','"done"',NULL,1798282571000);
INSERT INTO "workflow_output" VALUES('3fcc4d1f-4301-4fde-8881-441cba5d5b85','"done"',NULL,1798282571000);
INSERT INTO "workflow_output" VALUES('533e7d92-dbbf-4c43-a2c6-10c90d092509','"done"',NULL,1798282571000);
INSERT INTO "workflow_output" VALUES('e2341db6-be7e-4b2b-99e5-e9a6a683d78a','"done"',NULL,1798282571000);
INSERT INTO "workflow_output" VALUES('db73580f-8f11-418b-9b8a-56b9de0b8b2d','"done"',NULL,1798282571000);
INSERT INTO "workflow_output" VALUES('b7fd03b3-0aae-4287-b59b-afea1824bc92','"done"',NULL,1798282571000);
INSERT INTO "workflow_output" VALUES('fad4baf3-f749-41f3-a3ee-6a1c66b29478','"done"',NULL,1798282571000);
INSERT INTO "workflow_output" VALUES('02220c26-6ea5-45b8-ac4c-7cdc7075a3cd','"done"',NULL,1798282571000);
INSERT INTO "workflow_output" VALUES('4b253499-36f8-42ea-a41e-84fde040c9a3','"done"',NULL,1798282572000);
INSERT INTO "workflow_output" VALUES('direct-72bb6e1e-f73b-4406-944a-5e31cc233f52','"done"',NULL,1798282573000);
INSERT INTO "workflow_output" VALUES('385c8b5f-82db-4492-a374-ee46205d04a7','"done"',NULL,1798282573000);
INSERT INTO "workflow_output" VALUES('108e916e-acf8-42a7-9beb-c6d4182db281','"postponed"',NULL,1798282573000);
INSERT INTO "workflow_output" VALUES('direct-4eceabd2-9089-4357-96f6-65508496835f','"done"',NULL,1798282573000);
INSERT INTO "workflow_output" VALUES('18249473-48b4-4fe3-a6e1-5691cbced69d','"done"',NULL,1798282573000);
INSERT INTO "workflow_output" VALUES('bf070350-a1a1-4824-823b-95094d1dc48d','"done"',NULL,1798282573000);
INSERT INTO "workflow_output" VALUES('a9b9e1e9-a6ce-4079-b06b-3c5a282d6b11','"done"',NULL,1798282574000);
INSERT INTO "workflow_output" VALUES('29047e74-7ee3-466c-af47-4f4997915138','"done"',NULL,1798282574000);
INSERT INTO "workflow_output" VALUES('direct-0f108427-6a26-49c3-b321-a811937a6ead','"done"',NULL,1798282574000);
INSERT INTO "workflow_output" VALUES('8512084b-e623-4a80-a0bc-4909eb302df6','"done"',NULL,1798282574000);
INSERT INTO "workflow_output" VALUES('80aa14b6-39d1-4bd6-a13f-7ddd1bc08613','"done"',NULL,1798282574000);
INSERT INTO "workflow_output" VALUES('96d4c936-4dc4-4fcd-868e-f00cf2ae3c4b','"done"',NULL,1798282574000);
INSERT INTO "workflow_output" VALUES('81bb039d-2e82-46a8-8ecd-708045f996f7','"done"',NULL,1798282574000);
INSERT INTO "workflow_output" VALUES('1fd4c43c-99d6-4014-b7f1-7a546e814b7f','"done"',NULL,1798282574000);
INSERT INTO "workflow_output" VALUES('13ff9058-a9d7-4909-b894-1a76a8d575fb','"done"',NULL,1798282575000);
INSERT INTO "workflow_output" VALUES('b02abd67-6c25-4e91-8d71-3cc19c026c5d','"done"',NULL,1798282575000);
INSERT INTO "workflow_output" VALUES('c9505a57-9ae4-4b39-9f05-161089ccb9f5','"done"',NULL,1798282575000);
INSERT INTO "workflow_output" VALUES('1c14abe6-8623-4f77-ac7e-9c101ad25950','"postponed"',NULL,1798282575000);
INSERT INTO "workflow_output" VALUES('b8941022-bb2a-4132-891b-e38acb3aadbd','"done"',NULL,1798282576000);
INSERT INTO "workflow_output" VALUES('d8329c5c-f869-4b85-92a7-3c2c7e1bce62','"postponed"',NULL,1798282578000);
INSERT INTO "workflow_output" VALUES('891a164d-72ea-4ddf-a6e3-da85f22035e4','"done"',NULL,1798282578000);
INSERT INTO "workflow_output" VALUES('66af1293-d299-4f07-996e-58d10f5218ba','"done"',NULL,1798282583000);
INSERT INTO "workflow_output" VALUES('05c15363-6296-454f-9982-9cc8cb254c48','"done"',NULL,1798282584000);
INSERT INTO "workflow_output" VALUES('b160fa8a-edc0-4f51-a133-bddb1ec5c641','"done"',NULL,1798282584000);
INSERT INTO "workflow_output" VALUES('68a7678c-9261-4160-bb16-3667a1bb4608','"postponed"',NULL,1798282584000);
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
INSERT INTO "workflow_status" VALUES('direct-f13475ff-84ab-4063-a055-e4b19ce4fdfd','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798282583000,1798282583000,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,'95be2c1c-4e5f-4fab-b77d-685d19f4c3b6',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'onrecord','95be2c1c-4e5f-4fab-b77d-685d19f4c3b6',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('69d175f9-0124-41eb-8e9c-d916e9ccb639','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798282584000,1798282584000,'1',NULL,NULL,NULL,1,'flips',NULL,NULL,NULL,1798282584000,NULL,1,'1013/flip/0',NULL,'e573a945-b07f-44fa-8a19-c09d71a13766',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'onrecord','b8f731e6-4683-4aaf-a168-dffe9a22d3a6',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('be0c7f47-69eb-48b8-995e-634609a3089e','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798282584000,1798282584000,'1',NULL,NULL,NULL,0,'audits',NULL,NULL,NULL,NULL,'996edfa4b6b5c956805c0ca7a77d06a1',1,'1013/audit/0',NULL,NULL,NULL,'portable_json',1798282585161,0,0,NULL,'null',NULL,NULL,0,'onrecord','26e7ea4d-f47e-485c-8a88-ddff423ff806',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('direct-47ae72f1-9774-4dfd-90ee-1a4901a4559d','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798282584000,1798282584000,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,'3965b169-9e1a-42c1-ae6b-ebbb736a98d5',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'onrecord','3965b169-9e1a-42c1-ae6b-ebbb736a98d5',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('5a94f78d-e97d-4087-83fd-311e9c2f22c7','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798282584000,1798282584000,'1',NULL,NULL,NULL,1,'flips',NULL,NULL,NULL,1798282584000,NULL,1,'1015/flip/0',NULL,'8c31079f-b3b9-4189-bf16-9d491cca1e05',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'onrecord','7687958d-ecc8-4c9f-a139-6c743418f1f1',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('723215e4-592f-43fd-b380-8a3247a8a175','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798282584000,1798282584000,'1',NULL,NULL,NULL,1,'events',NULL,NULL,NULL,1798282584000,NULL,1,'1023/handoff/1',NULL,'6efa10d1-814f-4d5c-9720-81a227af13a0',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'onrecord','4c4e1d76-3916-486d-a8c5-6e29f9d0cee5',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('471f1086-c538-4188-aff2-94719d488c54','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798282584000,1798282584000,'1',NULL,NULL,NULL,0,'audits',NULL,NULL,NULL,NULL,'b3bcdb9fedb6128366f2b594943a333c',1,'1023/audit/0',NULL,NULL,NULL,'portable_json',1798282585289,0,0,NULL,'null',NULL,NULL,0,'onrecord','0d189173-4888-4d41-b2db-a0b1f867f565',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('8a14a8f2-ab3f-4dc2-9fb0-f9d94d234f6e','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798282584000,1798282584000,'1',NULL,NULL,NULL,0,'events',NULL,NULL,NULL,NULL,'df5dd7c48182647aea7e14ec07177be1',1,'1023/handoff/1',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'onrecord','daf8d175-856a-4bd5-a952-bae65daec3b0',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('ae5f3bdc-738c-4680-9223-995db97ef1b0','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798282584000,1798282584000,'1',NULL,NULL,NULL,0,'events',NULL,NULL,NULL,NULL,'bc07ff818eed5133a156b4b75bfd1afb',1,'1023/commit/0',NULL,NULL,NULL,'portable_json',1798282704547,0,0,NULL,'null',NULL,NULL,0,'onrecord','6349a542-9cfb-4930-a741-46fc38b314a6',NULL,NULL,NULL,NULL,NULL);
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
