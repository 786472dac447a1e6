controllers:
    resource: { path: ../src/Controller/, namespace: App\Controller }
    type: attribute
