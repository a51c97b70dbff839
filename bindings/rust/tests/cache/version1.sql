PRAGMA auto_vacuum = 1;
PRAGMA application_id = 1130460780;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE answers (
        key BLOB NOT NULL UNIQUE,
        lineage BLOB,
        used INTEGER NOT NULL,
        checksum BLOB NOT NULL,
        record TEXT NOT NULL
    );
INSERT INTO "answers" VALUES(X'583F94E62C1780989CF35050C05E00EA0C217057A198228AB4F4C74AFCEB9670',X'95853EC464E1BCA1A67C8F57AB0287E6EFD003E6023324341069DD5687D04226',1,X'EA11F32CDCBE1C587D1D19B7BB2EF635F626161F5A3FC2B125F49AE4096AE24B','{"format":1,"outcome":"counterexample","models":[{"variables":[{"name":"n","value":77}]}],"strategy":"random","reason":null,"assumes":[],"scopes":[],"runs":[{"strategy":"random","finished":0,"last":null,"ending":"found a model","work":82},{"strategy":"symbolic","finished":0,"last":null,"ending":"was no longer needed","work":0},{"strategy":"relational","finished":0,"last":null,"ending":"was no longer needed","work":0}],"vacuity":null,"suggestion":null,"suggesting":null,"cached":false,"seconds":0.002608565}');
CREATE INDEX answers_by_use ON answers (used);
CREATE INDEX answers_by_lineage ON answers (lineage, used) WHERE lineage IS NOT NULL;
COMMIT;
