"""The shapes of the dashboard and of the pair browser's rows in the API."""

from typing import Any

from rest_framework import serializers as s


class F1Serializer(s.Serializer[Any]):
    ali = s.FloatField()
    type = s.FloatField()
    score = s.FloatField()
    type_score = s.FloatField()


class DaySerializer(s.Serializer[Any]):
    date = s.DateField(help_text="In UTC.")
    submitted = s.IntegerField()


class ProjectProgressSerializer(s.Serializer[Any]):
    pairs = s.IntegerField()
    states = s.DictField(child=s.IntegerField(), help_text="How many pairs are open, disputed, gold and excluded.")
    flagged = s.IntegerField()
    submitted = s.IntegerField(help_text="Annotations, practice aside.")
    remaining = s.IntegerField(help_text="Annotations expected, overlap included.")
    per_day = s.FloatField(help_text="Annotations a day, of late.")
    finish = s.DateField(allow_null=True, help_text="Null with nothing left to do, or too slow a pace to tell.")
    days = DaySerializer(many=True)


class PaceSerializer(s.Serializer[Any]):
    pairs = s.IntegerField()
    seconds = s.FloatField(allow_null=True, help_text="Mean active time on a pair.")


class AcceptanceSerializer(s.Serializer[Any]):
    """What became of suggested links."""

    accepted = s.IntegerField()
    changed = s.IntegerField()
    added = s.IntegerField()
    removed = s.IntegerField()
    link_share = s.FloatField(allow_null=True, help_text="accepted / (accepted + changed + removed)")
    pair_share = s.FloatField(allow_null=True, help_text="Pairs submitted with just the suggested chunks and links.")


class EffortSerializer(s.Serializer[Any]):
    submitted = s.IntegerField()
    blind = PaceSerializer()
    model_chunks = PaceSerializer(help_text="Blind links on the model's chunks.")
    assisted = PaceSerializer()
    acceptance = AcceptanceSerializer()
    differs_from_gold = s.IntegerField()


class PracticeRoundSerializer(s.Serializer[Any]):
    done = s.IntegerField()
    due = s.IntegerField()
    f1 = F1Serializer(allow_null=True, help_text="First submissions against gold.")


class PersonFiguresSerializer(s.Serializer[Any]):
    username = s.CharField()
    member = s.BooleanField()
    effort = EffortSerializer()
    practice = PracticeRoundSerializer(allow_null=True)


class ConfusionSerializer(s.Serializer[Any]):
    type = s.CharField()
    other = s.CharField()
    links = s.IntegerField()


class CoupleSerializer(s.Serializer[Any]):
    first = s.CharField()
    second = s.CharField()
    pairs = s.IntegerField()
    f1 = F1Serializer()
    chunk_f1 = s.FloatField()


class AgreementSerializer(s.Serializer[Any]):
    condition = s.CharField(help_text="blind, assisted or model_chunks (blind links on the model's chunks)")
    pairs = s.IntegerField(help_text="Submitted independently by two or more people.")
    f1 = F1Serializer(allow_null=True)
    chunk_f1 = s.FloatField(allow_null=True, help_text="Of chunks with the same first and last token.")
    links = s.IntegerField(help_text="Made by two or more people: the units behind α.")
    type_alpha = s.FloatField(allow_null=True, help_text="Krippendorff's α, nominal. Null where it is undefined.")
    score_alpha = s.FloatField(allow_null=True)
    score_level = s.CharField(help_text="The level of measurement of `score_alpha`.")
    confusion = ConfusionSerializer(many=True)
    couples = CoupleSerializer(many=True)


class DashboardSerializer(s.Serializer[Any]):
    progress = ProjectProgressSerializer()
    people = PersonFiguresSerializer(many=True)
    team = EffortSerializer()
    agreement = AgreementSerializer(many=True)


class RowWorkSerializer(s.Serializer[Any]):
    people = s.ListField(child=s.CharField(), help_text="Those who submitted the pair.")
    types = s.ListField(child=s.CharField(), help_text="In its gold or, before that, in submitted work.")
    flagged = s.BooleanField()
    revised = s.BooleanField()


class PairRowSerializer(s.Serializer[Any]):
    id = s.IntegerField()
    key = s.CharField(help_text="Its id in files.")
    position = s.IntegerField()
    text1 = s.CharField()
    text2 = s.CharField()
    state = s.CharField()
    batch = s.IntegerField(help_text="Its batch's number.")
    columns = s.DictField(child=s.CharField(), help_text="What it has in the project's shown columns.")
    work = RowWorkSerializer(allow_null=True, help_text="Null while you may not see the work on this pair.")
