"""ZetaSQL, the reference engine of BigQuery's SQL, behind as much of DB-API as the tests use. A table is a view."""

import datetime
import re

from zetasql.core.local_service import ZetaSqlLocalService
from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2 as messages
from zetasql.wasi._pb2.zetasql.proto import options_pb2
from zetasql.wasi._pb2.zetasql.public import options_pb2 as modes
from zetasql.wasi._pb2.zetasql.public import type_pb2

BIGQUERY_NAMES = {"INT64": "INTEGER", "DOUBLE": "FLOAT", "BOOL": "BOOLEAN"}
# ZetaSQL has these, and BigQuery does not.
NOT_IN_BIGQUERY = re.compile("FLOAT|DOUBLE|IMPLICIT_COERCION_STRING|LATERAL|CASE_STMT|ALIASES")


class Connection:
    def __init__(self):
        self._client, self._views = ZetaSqlLocalService().wasm_client, {}
        every = messages.LanguageOptionsRequest(maximum_features=True)
        language = self._call("GetLanguageOptions", every, options_pb2.LanguageOptionsProto)
        language.product_mode = modes.PRODUCT_EXTERNAL
        features = list(language.enabled_language_features)
        language.enabled_language_features[:] = [
            each for each in features if not NOT_IN_BIGQUERY.search(modes.LanguageFeature.Name(each))
        ]
        self._options = options_pb2.AnalyzerOptionsProto(language_options=language, default_timezone="UTC")
        request = messages.RegisterCatalogRequest()
        request.simple_catalog.builtin_function_options.language_options.CopyFrom(language)
        self._catalog = self._call("RegisterCatalog", request, messages.RegisterResponse).registered_id

    def _call(self, name, request, response):
        return self._client.call_grpc_func(f"ZetaSqlLocalService_{name}", request, response)

    def cursor(self):
        return self

    def execute(self, sql):
        if created := re.fullmatch(r"create table (\w+) as (.*)", sql, re.DOTALL):
            self._views[created[1]] = f"({created[2]})"
            return
        sql = re.sub(r"`(\w+)`", lambda name: self._views.get(name[1], name[0]), sql)
        request = messages.EvaluateQueryRequest(sql=sql, options=self._options, registered_catalog_id=self._catalog)
        answer = self._call("EvaluateQuery", request, messages.EvaluateQueryResponse)
        kinds = [type_pb2.TypeKind.Name(each.type.type_kind).removeprefix("TYPE_") for each in answer.prepared.columns]
        names = [column.name for column in answer.prepared.columns]
        self.description = [(name, BIGQUERY_NAMES.get(kind, kind)) for name, kind in zip(names, kinds, strict=True)]
        self._rows = [list(map(python_value, row.cell)) for row in answer.content.table_data.row]

    def fetchall(self):
        return self._rows

    def close(self):
        pass


def python_value(cell):
    field = cell.WhichOneof("value")
    if field == "date_value":
        return datetime.date(1970, 1, 1) + datetime.timedelta(cell.date_value)
    if field == "datetime_value":
        # Year, month, day, hour, minute and second, packed in so many bits each.
        packed, parts = cell.datetime_value.bit_field_datetime_seconds, []
        for bits in (6, 6, 5, 5, 4, 14):
            packed, part = divmod(packed, 2**bits)
            parts.insert(0, part)
        return datetime.datetime(*parts)
    return field and getattr(cell, field)
