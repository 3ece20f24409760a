"""Schemathesis sends every API route requests made from the OpenAPI schema, valid and not."""

import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis import GenerationMode

from annotate.accounts.tokens import issue_token
from ligature.wsgi import application
from tests.annotate.world import path_values

EXAMPLES = 8


def test_the_schema_is_valid_and_describes_every_route(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/annotations/{annotation_id}/revisions/" in (tmp_path / "schema.yaml").read_text()


def test_no_request_is_a_server_error(project, pairs, administrator, manager, request):
    project.memberships.create(user=administrator.user)
    values = path_values(project, administrator, manager)
    # As Django's own test client does, so that the test's transaction outlives each request.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
        request.addfinalizer(lambda signal=signal: signal.connect(close_old_connections))
    headers = {"Authorization": f"Token {issue_token(user=administrator.user, name='fuzz')[1]}", "Host": "localhost"}
    schema = schemathesis.openapi.from_wsgi("/api/schema/?format=json", application, headers=headers)
    failures, statuses = [], set()

    for operation in (result.ok() for result in schema.get_all_operations()):
        cases = strategies.one_of(*(operation.as_strategy(generation_mode=mode) for mode in GenerationMode))

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(cases, strategies.integers(0, 7))
        def send(case, chance):
            if chance < 7:  # Random ids would nearly all end in a 404 before the body is read.
                case.path_parameters = {name: values[name] for name in case.path_parameters or ()}
            with transaction.atomic():
                response = case.call(headers=headers)
                transaction.set_rollback(True)
            statuses.add(response.status_code)
            if response.status_code >= 500:
                failures.append(case.as_curl_command())

        send()
    assert failures == []
    assert {200, 201, 202, 204, 400, 404} <= statuses
