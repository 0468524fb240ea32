"""Seeded tables with ties, missing values, a NULL group, and columns named like the macros' own."""

import random

from sqlroc.rendering.inline import inline_table


def scored_row(case, draw):
    outcome = draw.random() < 0.4

    def probability(skill, decimals):
        return round(min(max(draw.gauss(0.4 + skill * outcome, 0.2), 0), 1), decimals)

    def sometimes(value, instead):
        return instead if draw.random() < 0.05 else value

    animal = draw.choice(["cat", "dog", "eel", "fox"])
    return {
        "id": ("whole", case),
        "score": ("double", sometimes(sometimes(probability(0.25, 2), None), float("nan"))),
        "narrow": ("single", sometimes(probability(0.2, 1), None)),
        "it's `risk`": ("double", probability(-0.2, 3)),
        "level": ("whole", round(probability(0.3, 1) * 50)),
        "label": ("whole", sometimes(int(outcome), None)),
        "word": ("text", "ill" if outcome else "well"),
        "region": ("text", draw.choice(["north", "south", None])),
        'the "Tier"': ("whole", draw.choice([2, 10])),
        "fold": ("text", draw.choice("abc")),
        "weight": ("double", sometimes(draw.choice([0, 0.5, 1.25, 3]), None)),
        "count": ("whole", draw.choice([0, 1, 2, 5])),
        "threshold": ("double", draw.choice([0.3, 0.5])),
        "loss": ("double", draw.randint(1, 20)),
        "animal": ("text", animal),
        "guess": ("text", draw.choice([animal, animal, "cat", None])),
    }


def create_tables(connection, dialect):
    draw = random.Random(7)
    rows = [scored_row(case, draw) for case in range(240)]
    types = {name: kind for name, (kind, _) in rows[0].items()}
    values = [[value for _, value in row.values()] for row in rows]
    for statement in [
        f"""create table scored as
            select *, cast(id / 3 as integer) as patient, id < 100 as is_early,
                timestamp '2026-03-01 00:00:00' + id * interval '4 hours' as seen,
                case when level > 30 then 'high' when level > 15 then 'mid' when level > 3 then 'low' end as grade,
                score / 2 + 0.25 as chance
            from {inline_table(types, values, dialect)}""",
        "create table nobody as select * from scored where id < 0",
        """create table stacked as
            select id, region, label, weight, 'first' as model, score from scored
            union all select id, region, label, weight, 'second', "it's `risk`" from scored where id > 9""",
        """create table per_score as
            select region, level, sum(label) as positives, sum(1 - label) as negatives, 1.5 as weight
            from scored where label is not null group by region, level""",
        """create table per_threshold as
            select region, cut,
                count(*) filter (where level >= cut and label = 1) as tp,
                count(*) filter (where level >= cut and label = 0) as fp,
                count(*) filter (where level < cut and label = 0) as tn,
                count(*) filter (where level < cut and label = 1) as fn
            from scored, (values (10), (20), (30), (40)) as cuts (cut) group by region, cut""",
    ]:
        connection.execute(statement)
