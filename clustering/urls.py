from django.urls import path

from clustering import views

urlpatterns = [
    path("items/<int:item_id>/clusters/", views.overview, name="clusters"),
    path("items/<int:item_id>/clusters/<int:number>/", views.cluster_page, name="cluster"),
    path("items/<int:item_id>/clusters/<int:number>/decision/", views.decide, name="decide"),
]
