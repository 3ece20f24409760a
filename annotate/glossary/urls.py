from django.urls import path

from annotate.glossary import api as routes
from annotate.glossary import views

pages = [
    path("knowledge/imports/", views.import_page, name="knowledge-imports"),
    path("projects/<int:project_id>/knowledge/", views.knowledge, name="knowledge"),
    path("projects/<int:project_id>/edges/", views.set_edge, name="set-edge"),
    path("projects/<int:project_id>/edges/table/", views.add_table, name="edge-table"),
    path("projects/<int:project_id>/edges/remove/", views.remove_own_edges, name="remove-own-edges"),
    path("projects/<int:project_id>/edges/<int:edge_id>/remove/", views.remove_edge, name="remove-edge"),
    path("projects/<int:project_id>/proposed-edges/", views.dismiss, name="dismiss-edge"),
    path("projects/<int:project_id>/proposals/<int:proposal_id>/withdraw/", views.withdraw, name="withdraw-proposal"),
]
api = [
    path("knowledge/", routes.Knowledge.as_view(), name="knowledge"),
    path("knowledge/imports/", routes.Imports.as_view(), name="knowledge-imports"),
    path("projects/<int:project_id>/knowledge/", routes.LookUp.as_view(), name="look-up"),
    path("projects/<int:project_id>/edges/", routes.Edges.as_view(), name="edges"),
    path("projects/<int:project_id>/edges/table/", routes.EdgeTable.as_view(), name="edge-table"),
    path("projects/<int:project_id>/edges/<int:edge_id>/", routes.RemoveEdge.as_view(), name="edge"),
    path("projects/<int:project_id>/edges/implied/", routes.ImpliedEdge.as_view(), name="implied-edge"),
    path("projects/<int:project_id>/proposals/", routes.Proposals.as_view(), name="proposals"),
    path("projects/<int:project_id>/proposals/<int:proposal_id>/", routes.WithdrawProposal.as_view(), name="proposal"),
    path("projects/<int:project_id>/proposed-edges/", routes.ProposedEdges.as_view(), name="proposed-edges"),
]
