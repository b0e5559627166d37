"""List the words that sources use, in each language that is read.

Each row lists English, German, French, Spanish, Portuguese, Japanese and Chinese, in that order.
Words are compared without case or accents.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from bot.contract.text import search_form

_LABELS = {
    "date": "date, decided, decided on, decided at, decision date, date decided, recorded,"
    " recorded at, timestamp, accepted on, date accepted, datum, entschieden am, date de decision,"
    " fecha, fecha de decision, data, data da decisao, 日付, 日時, 決定日, 日期, 时间, 决策日期",
    "created": "created, created at, created on, date created, creation date, erstellt,"
    " erstellt am, cree le, date de creation, creado, fecha de creacion, criado em, 作成日,"
    " 创建日期, 创建时间",
    "updated": "updated, last updated, last update, last modified, aktualisiert, mis a jour,"
    " actualizado, atualizado, 更新日, 最終更新, 更新日期, 最后更新",
    "status": "status, state, decision status, zustand, statut, etat, estado, estatus, situacao,"
    " ステータス, 状態, 状态, 狀態",
    "author": "author, authors, author s, by, decided by, made by, deciders, decider,"
    " decision makers, decision maker, autor, autoren, entscheider, auteur, auteurs, decideurs,"
    " decisionnaires, autores, decisores, 作成者, 著者, 決定者, 作者, 决策者, 决策人",
    "kind": "kind",
    "id": "id, no, nr, adr, number, decision id, adr id, 番号, 编号",
    "title": "title, titel, titre, titulo, タイトル, 标题",
    "sources": "sources, source, evidence, references, refs, quellen, fuentes, fontes",
    "scope": "scope, geltungsbereich, portee, alcance, escopo",
    "uncertainty": "uncertainty",
    "visibility": "visibility",
    "supersedes": "supersedes, supercedes, replaces, ersetzt, remplace, reemplaza, reemplaza a,"
    " sustituye a, substitui, 取代, 替代",
    "superseded_by": "superseded by, superceded by, supersededby, replaced by, ersetzt durch,"
    " abgelost durch, remplace par, remplacee par, reemplazado por, reemplazada por,"
    " sustituido por, sustituida por, substituido por, substituida por, 後継, 被取代",
}
_STATUSES = {
    "current": "accepted, approved, adopted, active, current, decided, agreed, implemented, final,"
    " confirmed, done, completed, ratified, locked, in effect, in force, shipped, executed,"
    " enacted, applied, delivered, complete, akzeptiert,"
    " angenommen, beschlossen, entschieden, genehmigt, umgesetzt, aktiv, gultig, bestatigt,"
    " accepte, acceptee, approuve, approuvee, adopte, adoptee, valide, validee, actif, decide,"
    " aceptado, aceptada, aprobado, aprobada, adoptado, adoptada, vigente, activo, activa,"
    " implementado, implementada, decidido, decidida, aceito, aceita, aprovado, aprovada, adotado,"
    " adotada, ativo, ativa, 承認, 承認済み, 承認済, 採用, 採用済み, 採択, 受理, 決定, 決定済み,"
    " 確定, 実装済み, 已接受, 接受, 已采纳, 采纳, 已批准, 已通过, 已确认, 已实施, 已决定, 已採納",
    "proposed": "proposed, proposal, draft, pending, submitted, under discussion, rfc,"
    " request for comments, vorgeschlagen, vorschlag, entwurf, propose, proposee, brouillon,"
    " en attente, propuesto, propuesta, borrador, pendiente, proposto, proposta, rascunho,"
    " pendente, 提案, 提案中, 提案済み, 検討中, 草案, ドラフト, 提议, 提议中, 已提议, 草稿, 待定",
    "superseded": "superseded, superceded, replaced, ersetzt, abgelost, remplace, remplacee,"
    " reemplazado, reemplazada, sustituido, sustituida, substituido, substituida, 置換済み,"
    " 置き換え済み, 置換, 已取代, 已替代, 被取代, 已被取代, 被替代",
    "rejected": "rejected, declined, discarded,"
    " abgelehnt, verworfen, rejete, rejetee, refuse, refusee,"
    " rechazado, rechazada, descartado, descartada, rejeitado, rejeitada, 却下, 却下済み, 不採用,"
    " 否決, 已拒绝, 拒绝, 已否决",
    "withdrawn": "withdrawn, deprecated, abandoned, reverted, reversed, revoked, obsolete,"
    " cancelled, canceled, retired, veraltet, zuruckgezogen, deprecie, depreciee, abandonne,"
    " abandonnee, obsoleto, obsoleta, deprecado, deprecada, retirado, retirada, descontinuado,"
    " descontinuada, depreciado, 非推奨, 廃止, 廃止済み, 撤回, 已废弃, 废弃, 已弃用, 弃用, 已撤回",
}
# The headings inside one decision, and those with which a log explains itself.
_HEADINGS = {
    "decision": "decision, decision outcome, decision made, entscheidung, resultat de la decision,"
    " decisao, 決定, 決定事項, 決定内容, 判断, 决策, 决定, 決策",
    "context": "context, context and problem statement, background, problem, problem statement,"
    " kontext, hintergrund, contexte, contexte et enonce du probleme, contexto, コンテキスト, 背景,"
    " 上下文",
    "part": "consequences, rationale, reasoning, why, what, impact, implications, summary, links,"
    " references, options, alternatives, considered options, options considered, considered"
    " alternatives, alternatives considered, decision drivers, tradeoffs, trade offs, next steps,"
    " implementation, implementation details, details, more information, how to apply,"
    " konsequenzen, begrundung, alternativen, options envisagees, justification, consecuencias,"
    " justificacion, alternativas, consequencias, justificativa, 結果, 影響, 理由, 根拠, 選択肢,"
    " 后果, 影响, 备选方案, 实现细节, 实施细节, 基本原理",
    "details": "metadata, meta, links, more information, related, related decisions, metadaten,"
    " metadonnees, metadatos, metadados, メタデータ, 元数据",
    "contents": "table of contents, contents, toc, index, decision index, inhalt,"
    " inhaltsverzeichnis, sommaire, table des matieres, indice, sumario, 目次, 目录",
    "template": "template, entry template, decision template, adr template, template for new"
    " entries, template for new decisions, vorlage, modele, plantilla, modelo, テンプレート, 模板",
    "about": "purpose, about, about this file, overview, introduction, format, entry format, how to"
    " use, how to use this file, how to use this log, usage, legend, status legend, status values,"
    " zweck, objectif, proposito, formato, 使い方, 说明",
}
# These make a link or a status hold only in part, or not yet.
_HEDGES = (
    "part, parts, partly, partial, partially, mostly, largely, not, no, never, except, but, only,"
    " may, might, will, would, to be, teilweise, nicht, nur, partiellement, en partie, pas, non,"
    " parcialmente, en parte, em parte, nao, 一部, 部分, 未"
)
_CONDITIONS = "if, unless, until, pending, subject to, falls, wenn, sous reserve, si"
# These can stand before a status without changing what it is about.
_FILLERS = (
    "and, but, then, later, now, since, this, it, adr, decision, record, is, was, has, been, fully,"
    " on, und, dann, spater, et, puis, y, luego, e, depois"
)
_NOTHING = (
    "null, nil, none, none yet, nothing, na, n a, no, false, not applicable, tbd, todo, keine,"
    " aucun, aucune, ninguno, ninguna, nenhum, nenhuma, なし, 無し, 无, 無"
)
_DECISIONS = (
    "decisions, decision log, decisionlog, decision records, decision register, adrs,"
    " entscheidungen, architekturentscheidungen, entscheidungslog, decisiones, decisoes, 決定事項,"
    " 決定ログ, 意思決定, 决策记录, 决策日志"
)
# These label a date, and just as well what was decided or made.
_DATE_VERBS = (
    "decided, decided on, recorded, created, updated, erstellt, aktualisiert, creado, actualizado"
)
_LOGS = "log, changelog, journal, memory, notes, learnings, lessons, history, facts"
_MONTHS = (
    "januar, janvier, enero, janeiro",
    "februar, fevrier, febrero, fevereiro",
    "marz, mars, marzo, marco",
    "april, avril, abril",
    "mai, mayo, maio",
    "juni, juin, junio, junho",
    "juli, juillet, julio, julho",
    "august, aout, agosto",
    "september, septembre, septiembre, setembro",
    "oktober, octobre, octubre, outubro",
    "november, novembre, noviembre, novembro",
    "dezember, decembre, diciembre, dezembro",
)
_WORD = re.compile(r"[^\W_]+")
_SECOND_NAME = re.compile(r"[(（/]")


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """Give the text's words in lower case, without accents, and one space apart."""
    return " ".join(_WORD.findall(search_form(text)))


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: name for name, row in reversed(table.items()) for word in row.split(", ")}


def any_of(words: Iterable[str]) -> re.Pattern[str]:
    """Match these words in folded text. Japanese and Chinese have no spaces around a word."""
    ordered = sorted(words, key=len, reverse=True)
    spaced = "|".join(re.escape(word) for word in ordered if word.isascii())
    others = (re.escape(word) for word in ordered if not word.isascii())
    return re.compile("|".join([rf"(?<![a-z])(?:{spaced})(?![a-z])", *others]))


LABELS = _by_word(_LABELS)
DATE_VERBS = frozenset(_DATE_VERBS.split(", "))
STATUS_WORDS = _by_word(_STATUSES)
MONTHS = {word: number for number, row in enumerate(_MONTHS, 1) for word in row.split(", ")}
FILLERS = frozenset(_FILLERS.split(", "))
CONDITION = any_of(_CONDITIONS.split(", "))
DECISIONS = any_of(_DECISIONS.split(", "))
LOG_WORDS = frozenset(_LOGS.split(", "))
_HEDGE = any_of(f"{_HEDGES}, {_CONDITIONS}".split(", "))
_HEADING_WORDS = _by_word(_HEADINGS)


def _look_up(table: Mapping[str, str], text: str) -> str | None:
    """Look a name up, also as `2. Context`, `Details (plan)` and a name in two languages."""
    names = (folded(name).lstrip("0123456789 ") for name in (text, _SECOND_NAME.split(text)[0]))
    return next((table[name] for name in names if name in table), None)


def label_of(text: str) -> str | None:
    """Name the detail that a label such as `Datum` introduces."""
    return "id" if text.strip() == "#" else _look_up(LABELS, text)


def heading_role(text: str) -> str | None:
    """Return a key of `_HEADINGS`, or None for a heading in the author's own words."""
    return _look_up(_HEADING_WORDS, text)


def is_part_heading(text: str) -> bool:
    is_detail = label_of(text) in ("status", "date", "author")
    return is_detail or heading_role(text) in ("decision", "context", "part")


def heads_details(text: str) -> bool:
    return folded(text) in _HEADINGS["details"].split(", ")


def is_hedged(text: str) -> bool:
    return "?" in text or _HEDGE.search(folded(text)) is not None


def means_nothing(value: str) -> bool:
    """Tell whether a value is a way of writing "empty", such as `[]`, `null` or `N/A`."""
    return folded(value) in ("", *_NOTHING.split(", "))
