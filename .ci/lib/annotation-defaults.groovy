// japicmp takes a new annotation element for a new abstract method. With a default, it breaks no use of the annotation.
jApiClasses.each { type ->
  type.methods.each { method ->
    if (!method.oldMethod.present && method.newMethod.get().methodInfo.getAttribute('AnnotationDefault') != null) {
      method.compatibilityChanges.clear()
    }
  }
}
jApiClasses
